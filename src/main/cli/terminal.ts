import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { plain } from './output.ts'

/** Long enough to read and drop what was typed before a question was shown. */
const TYPE_AHEAD_MS = 50

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY)

/** Text of any number of lines, none of which can drive the terminal. */
export const plainLines = (text: string, indent = ''): string =>
  text
    .split(/\r?\n/)
    .map((line) => indent + plain(line.replaceAll('\t', '    ')))
    .join('\n')

/** Progress goes to stderr, so that stdout holds the result alone. */
export const tell = (text: string): void => void process.stderr.write(`${plainLines(text)}\n`)

/** Gives nothing if the question is withdrawn, or the input has ended. */
export async function askLine(question: string, withdrawn: AbortSignal): Promise<string | undefined> {
  // Not as a terminal, so that Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal: withdrawn })
  const { promise, resolve } = Promise.withResolvers<string | undefined>()
  lines.once('close', () => resolve(undefined))
  if (process.stdin.readableEnded) lines.close()
  await delay(TYPE_AHEAD_MS)
  process.stderr.write(`${plainLines(question)} `)
  lines.once('line', resolve)
  const answer = await promise
  lines.close()
  if (answer === undefined) process.stderr.write('\n')
  return answer?.trim()
}
