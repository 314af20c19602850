import { createReadStream } from 'node:fs'
import { glob, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { OwnTerminal } from '#adapters/definition.ts'
import { type LogLine, MAX_LINE_BYTES } from '#core/log.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { addUsage, NO_USAGE } from '#core/session/session.ts'
import type { Entry, Format } from '#core/transcript/entry.ts'
import type { Usage } from '#core/transcript/item.ts'
import { historyHome, type Surroundings } from '../../agents/history-home.ts'
import { createLineSplitter } from '../../processes/line-splitter.ts'
import type { Bookmark } from '../../store/bookmark-table.ts'

/** What was added is stored in one write, and so is held in memory. A day's work adds a small part of this. */
export const MAX_ADDED_BYTES = 256 * 1024 * 1024

/** An id goes into a pattern and onto a command line. */
const PLAIN_ID = /^\w[\w-]*$/

export interface Added {
  lines: LogLine[]
  usage: Usage
  /** Opening and closing a conversation adds lines too, but none that a transcript shows. */
  shows: boolean
}

interface HistoryFile {
  file: string
  length: number
  changed: number
}

/** The newest file of a conversation in an agent's folder. */
export async function findHistoryFile(
  history: OwnTerminal['history'],
  nativeId: string,
  root: string,
): Promise<HistoryFile | undefined> {
  let newest: HistoryFile | undefined
  for await (const match of PLAIN_ID.test(nativeId) ? glob(history.pattern(nativeId), { cwd: root }) : []) {
    const file = join(root, match)
    const { size, mtimeMs } = await stat(file)
    if (!newest || mtimeMs > newest.changed) newest = { file, length: size, changed: mtimeMs }
  }
  return newest
}

/** Marks the present end of a conversation's history, if the agent has one. */
export async function markHistory(
  history: OwnTerminal['history'],
  nativeId: string,
  where: Surroundings,
): Promise<Result<Bookmark>> {
  const root = historyHome(history, where)
  const newest = await findHistoryFile(history, nativeId, root)
  return newest
    ? ok({ file: newest.file, length: newest.length, format: history.format.id })
    : fail(`This conversation’s history is not in ${root}, so its turns could not come back. Go on here instead.`)
}

/** Reads what follows the bookmark. */
export async function readAdded({ file, length }: Bookmark, format: Format): Promise<Result<Added>> {
  const added: Added = { lines: [], usage: NO_USAGE, shows: false }
  const parser = format.createParser()
  const now = new Date()
  let overflowed = false

  function count(entries: Entry[]): void {
    added.shows ||= entries.length > 0
    for (const entry of entries) if (entry.kind === 'result') added.usage = addUsage(added.usage, entry)
  }

  const splitter = createLineSplitter(MAX_LINE_BYTES, {
    onLines(lines) {
      for (const line of lines) {
        added.lines.push({ ...line, stream: 'stdout', ts: now.getTime() })
        if (line.text.trim()) count(parser.parse(line.text, 'stdout', now.toISOString()))
      }
    },
    onOverflow() {
      overflowed = true
    },
  })

  try {
    const { size } = await stat(file)
    if (size < length) return fail(`${file} has become shorter.`)
    if (size - length > MAX_ADDED_BYTES) return fail(`${file} has grown by more than ${MAX_ADDED_BYTES / 2 ** 20} MB.`)
    for await (const chunk of createReadStream(file, { start: length })) splitter.push(chunk)
    splitter.end()
    count(parser.flush?.(now.toISOString()) ?? [])
  } catch (error) {
    return fail(`${file} could not be read (${messageOf(error)}).`)
  }
  return overflowed ? fail(`${file} has a line of more than ${MAX_LINE_BYTES / 2 ** 20} MB.`) : ok(added)
}
