import { appendFile, mkdir, readFile, rename, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { head } from '#core/text.ts'

/** Months of ordinary use, and small enough to attach. One older file of this size is kept too. */
export const MAX_LOG_BYTES = 512 * 1024
/** A message and its stack. */
const MAX_ENTRY_CHARS = 4000
/** Entries beyond this many, waiting for the disk, come from a loop and say nothing new. */
const MAX_WAITING = 100

type Level = 'info' | 'error'

const olderFile = (file: string) => `${file}.1`

/** Only an entry's first line starts at the margin, so that no message can pass for another entry. */
function indent(message: string): string {
  const lines = head(message, MAX_ENTRY_CHARS).trimEnd().split(/\r?\n/)
  return lines.map((line) => line.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, ' ')).join('\n  ')
}

export interface LogFile {
  write(level: Level, message: string): void
  /** Resolves when the entries so far are on the disk. */
  written(): Promise<void>
}

/** Several processes may write to one file. A failure to write is dropped: there is nowhere left to report it. */
export function createLogFile(file: string): LogFile {
  let writing = Promise.resolve()
  let waiting = 0
  let previous: string | undefined

  async function append(entry: string): Promise<void> {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 })
    const size = (await stat(file).catch(() => undefined))?.size ?? 0
    if (size + Buffer.byteLength(entry) > MAX_LOG_BYTES) await rename(file, olderFile(file))
    await appendFile(file, entry, { mode: 0o600 })
  }

  return {
    write(level: Level, message: string): void {
      if (message === previous || waiting >= MAX_WAITING) return
      previous = message
      waiting++
      const entry = `${new Date().toISOString()} ${level} ${indent(message)}\n`
      writing = writing
        .then(() => append(entry))
        .catch(() => {})
        .finally(() => waiting--)
    },
    written: () => writing,
  }
}

/** The first line of each of the last errors, oldest first. */
export async function recentErrors(file: string, limit: number): Promise<string[]> {
  const texts = await Promise.all([olderFile(file), file].map((each) => readFile(each, 'utf8').catch(() => '')))
  return (texts.join('').match(/^\S+ error .*/gm) ?? []).slice(-limit)
}
