import { stat } from 'node:fs/promises'
import { posix } from 'node:path'
import { StreamingMessageParser } from '#core/artifacts/index.ts'
import type { Exchange } from './conversation.ts'

/** Enough names to see what the user has been at. */
const MAX_NAMED = 20

/** Tells the files that someone else has changed since the model's last answer from those that the answer wrote. */
export interface LastAnswer {
  /** When it ended, by the disk's clock. */
  at: number
  /** By path, what it wrote. */
  files: ReadonlyMap<string, string>
}

/** The conversation's file is saved at the end of each answer. */
export async function lastAnswerOf(file: string, exchanges: readonly Exchange[]): Promise<LastAnswer | undefined> {
  const answer = exchanges.at(-1)?.answer
  const saved = await stat(file).catch(() => undefined)
  if (answer === undefined || !saved) return undefined
  const files = new Map<string, string>()
  const parser = new StreamingMessageParser({
    callbacks: {
      onActionClose({ action }) {
        if (action.type === 'file') files.set(posix.normalize(action.filePath.trim()), action.content)
      },
    },
  })
  parser.push('', answer)
  parser.end('')
  return { at: saved.mtimeMs, files }
}

/** A file is written with the line ends that it had. */
const plainly = (text: string) => text.replaceAll('\r\n', '\n').trim()

/** An answer's first files are written before it ends, and its last ones after. */
export function mayBeEdited(last: LastAnswer | undefined, path: string, changedAt: number): boolean {
  return last !== undefined && (changedAt > last.at || last.files.has(path))
}

export function isAsWritten(last: LastAnswer | undefined, path: string, text: string): boolean {
  const written = last?.files.get(path)
  return written !== undefined && plainly(written) === plainly(text)
}

export function noteOfEdits(paths: string[]): string {
  if (paths.length === 0) return ''
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : ''
  return `\n\nThese files are not as your last answer left them, since I or a command changed them. Build on them as they are: ${paths.slice(0, MAX_NAMED).join(', ')}${more}.`
}
