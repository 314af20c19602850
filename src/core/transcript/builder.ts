import type { ConsoleRecord, StoredLine } from '../log.ts'
import type { Entry, Format } from './entry.ts'
import { createItems } from './items.ts'
import type { ItemChanges, TextItem } from './ledger.ts'

/**
 * Raise it when stored items would be wrong or unreadable, and not for better wording: each session is then rebuilt at
 * its next opening or search, which takes as long as its import. The same holds for a format's own version.
 */
const ITEMS_VERSION = 1

/** Names the code that makes a format's items. Stored items with another tag are stale. */
export function parserTag(format: Pick<Format, 'id' | 'version'>): string {
  return `${format.id}@${format.version}/${ITEMS_VERSION}`
}

export interface TranscriptBuilder {
  add(line: StoredLine): void
  /** Puts a warning before the items of the line that is added next. */
  warn(line: StoredLine, text: string): void
  /** What has changed since the last call. */
  take(): ItemChanges
  /** The texts that are still streaming, and so are not stored yet. */
  growing(): TextItem[]
}

/** Turns a run's log lines into items, in the same way for live output and for a rebuild. */
export function createTranscriptBuilder(format: Format): TranscriptBuilder {
  const parser = format.createParser()
  const items = createItems(format)
  let warned: StoredLine | undefined

  function addEntries(line: StoredLine, parse: (ts: string) => Entry[], fallback: string | undefined): void {
    const ts = new Date(line.ts).toISOString()
    try {
      for (const entry of parse(ts)) items.addEntry(entry, entry.ts === ts ? line.ts : Date.parse(entry.ts) || line.ts)
    } catch {
      // If a parser throws, the line is shown as plain text and the session goes on.
      if (fallback !== undefined) items.addEntry({ kind: 'stdout', ts, text: fallback }, line.ts)
    }
  }

  function add(line: StoredLine): void {
    if (line.replayed) return
    if (line !== warned) items.moveTo(line.position)
    const { stream } = line
    if (stream === 'console') {
      const record: ConsoleRecord = JSON.parse(line.text)
      if (record.type === 'exit') addEntries(line, (ts) => parser.flush?.(ts) ?? [], undefined)
      items.addRecord(record, line.ts)
      return
    }
    const text = line.text.endsWith('\r') ? line.text.slice(0, -1) : line.text
    if (!format.plain && !format.readsBlankLines && !/\S/.test(text)) return
    addEntries(line, (ts) => parser.parse(text, stream, ts), stream === 'stdout' ? text : undefined)
  }

  function warn(line: StoredLine, text: string): void {
    warned = line
    items.moveTo(line.position)
    items.addRecord({ type: 'notice', level: 'warning', text }, line.ts)
  }

  return { add, warn, take: items.take, growing: items.growing }
}
