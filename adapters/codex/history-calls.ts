import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import { parseJson } from '#core/json.ts'
import { textParts } from '#core/transcript/content.ts'
import type { Entry } from '#core/transcript/entry.ts'
import { plainObservation } from '#core/transcript/observe.ts'
import type { Action, FileChange, Observation } from '#core/transcript/tools.ts'
import { listOf, maybe, maybeNumber, maybeText } from '../lenient.ts'
import { RUNNING_STEPS } from './activity.ts'
import { fileChangeOf } from './changes.ts'
import { commandLine, type ModelItem, spawnedBy } from './history-records.ts'
import { PATCH_TOOL, SPAWN_TOOL } from './items.ts'
import { type At, callEntry, type createSteps, resultEntry } from './steps.ts'
import type { createSubagents } from './subagents.ts'

const SHELL_TOOL = /^(?:shell|shell_command|exec_command|container\.exec)$/
const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?((?:(?!\*\*\* ).*\n)*)/gm
/** What Codex tells the model before a command's output. */
const OUTPUT_LEAD =
  /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n)+Output:\n?/

const callInput = z.object({
  cmd: maybeText,
  command: maybe(z.string().or(z.array(z.string()))),
  input: maybeText,
  message: maybeText,
})
const wrappedOutput = z.object({ output: z.string(), metadata: z.object({ exit_code: maybeNumber }) })
const outputParts = listOf(z.object({ text: z.string() }))

/** A patch names no line numbers, so each of its hunks is counted from 1. */
function numbered(hunks: string): string {
  return hunks
    .split(/^@@.*\n/m)
    .filter(Boolean)
    .map((hunk) => `@@ -1,${hunk.match(/^[ -]/gm)?.length ?? 0} +1,${hunk.match(/^[ +]/gm)?.length ?? 0} @@\n${hunk}`)
    .join('')
}

function changesIn(patch: string): FileChange[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, verb = '', path = '', move_path, body = '']) => {
    const type = verb.toLowerCase()
    const diff = type === 'add' ? body.replace(/^\+/gm, '') : numbered(body)
    return fileChangeOf({ path, kind: { type, move_path }, diff })
  })
}

function actionOf(name: string, text: string): Action {
  const data = parseJson(text) ?? text
  const { cmd, command = cmd, input = text, message = '' } = callInput.safeParse(data).data ?? {}
  if (name === SPAWN_TOOL) return { kind: 'TaskAction', prompt: message }
  if (name === PATCH_TOOL) return { kind: 'PatchAction', changes: changesIn(input) }
  if (!SHELL_TOOL.test(name) || command === undefined) return { kind: 'OtherAction', data }
  if (typeof command === 'string') return { kind: 'TerminalAction', command }
  const [program, second = '', script] = command
  if (program === PATCH_TOOL) return { kind: 'PatchAction', changes: changesIn(second) }
  const isScript = command.length === 3 && /^-l?c$/.test(second)
  return { kind: 'TerminalAction', command: isScript && script ? script : commandLine(command) }
}

function readOutput(output: unknown): { text: string; exitCode?: number } {
  if (typeof output !== 'string') {
    const parts = outputParts.parse(output).map(({ text }) => text)
    return { text: parts.length > 0 ? parts.join('\n') : (JSON.stringify(output) ?? '') }
  }
  const wrapped = wrappedOutput.safeParse(parseJson(output)).data
  if (wrapped) return { text: wrapped.output, exitCode: wrapped.metadata.exit_code }
  const lead = OUTPUT_LEAD.exec(output)?.[0] ?? ''
  const code = /(?:Exit code:|exited with code) (-?\d+)/.exec(lead)?.[1]
  return { text: output.slice(lead.length), exitCode: code === undefined ? undefined : Number(code) }
}

function observationOf(action: Action | undefined, output: unknown): Observation {
  const { text, exitCode } = readOutput(output)
  const told = { is_error: Boolean(exitCode), content: textParts(text) }
  if (action?.kind === 'TerminalAction') return { kind: 'TerminalObservation', ...told, exit_code: exitCode }
  return plainObservation(action, told) ?? { kind: 'OtherObservation', ...told }
}

/** Older releases kept a tool's step only as the model's call, and the text that it got back. */
export function createModelCalls(steps: ReturnType<typeof createSteps>, subagents: ReturnType<typeof createSubagents>) {
  const open = new BoundedMap<string, Action>(RUNNING_STEPS)
  let searches = 0

  function call(at: At, id: string, name: string, action: Action): Entry {
    open.set(id, action)
    return callEntry(at, id, name, action, action.kind === 'TaskAction')
  }

  function result(at: At, id: string, output: unknown): Entry[] {
    const action = open.get(id)
    open.delete(id)
    return action ? [resultEntry(at, id, observationOf(action, output))] : []
  }

  return (at: At, item: Exclude<ModelItem, { type: 'message' }>): Entry[] => {
    switch (item.type) {
      case 'function_call':
      case 'custom_tool_call':
        return [call(at, item.call_id, item.name, actionOf(item.name, item.arguments ?? item.input ?? ''))]
      case 'local_shell_call':
        return [call(at, item.call_id, 'shell', actionOf('shell', JSON.stringify(item.action ?? {})))]
      case 'web_search_call': {
        // It has no id, and what it found is not kept.
        const { query = '', url } = item.action ?? {}
        return steps.end(at, { type: 'webSearch', id: `search-${++searches}`, query, action: { url }, results: [] })
      }
      case 'function_call_output':
      case 'custom_tool_call_output': {
        const thread = open.get(item.call_id)?.kind === 'TaskAction' ? spawnedBy(item) : undefined
        if (thread === undefined) return result(at, item.call_id, item.output)
        open.delete(item.call_id)
        subagents.adopt(thread, item.call_id)
        return []
      }
    }
  }
}
