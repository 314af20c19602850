import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { listOf, maybeNumber } from '../lenient.ts'

/** Some releases first repeat the command, which may have many lines. */
const ECHOED_COMMAND = /^Command: .*?\n(?=Chunk ID: |Wall time: )/s
/** What Codex tells the model before a command's output. */
const OUTPUT_LEAD =
  /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n)+Output:\n?/
/** How Codex says that a tool could not do its work, when there is no exit code. */
const FAILURE = /^(?:(?:exec_command|write_stdin|apply_patch verification) failed|failed in sandbox|execution error:)/

const wrappedOutput = z.object({ output: z.string(), metadata: z.object({ exit_code: maybeNumber }) })
const outputParts = listOf(z.object({ text: z.string() }))

/** What the model got back from a call. */
export interface CallOutput {
  text: string
  isError: boolean
  exitCode?: number
  /** The number by which the model polls a command that is still running. */
  runningAs?: number
}

export function readOutput(output: unknown): CallOutput {
  if (typeof output !== 'string') {
    const parts = outputParts.parse(output).map(({ text }) => text)
    return parts.length > 0 ? readOutput(parts.join('\n')) : { text: JSON.stringify(output) ?? '', isError: false }
  }
  const wrapped = wrappedOutput.safeParse(parseJson(output)).data
  if (wrapped)
    return { text: wrapped.output, isError: Boolean(wrapped.metadata.exit_code), exitCode: wrapped.metadata.exit_code }

  const told = output.replace(ECHOED_COMMAND, '')
  const lead = OUTPUT_LEAD.exec(told)?.[0]
  if (lead === undefined) return { text: output, isError: FAILURE.test(output) }
  const exitCode = numberIn(lead, /(?:Exit code:|exited with code) (-?\d+)/)
  const runningAs = numberIn(lead, /running with session ID (\d+)/)
  return { text: told.slice(lead.length), isError: Boolean(exitCode), exitCode, runningAs }
}

function numberIn(text: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(text)?.[1]
  return digits === undefined ? undefined : Number(digits)
}
