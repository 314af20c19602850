import { hash } from 'node:crypto'
import { DatabaseSync } from 'node:sqlite'
import type { RecordFacts } from './source.ts'

/** A record with no id is named by its text. Two of those may be alike, and are still two. */
export const keyOf = ({ key }: RecordFacts, text: string): string =>
  key ?? hash('sha256', text, 'base64url').slice(0, 22)

export interface KnownRecords {
  add(facts: RecordFacts, text: string, subagent?: string): void
  /** To be asked once for each record of the history. */
  isNew(facts: RecordFacts, text: string, subagent?: string): boolean
  close(): void
}

/** The records that a session has, in flat memory: SQLite moves a nameless database to a temporary file as it grows. */
export function openKnownRecords(): KnownRecords {
  const db = new DatabaseSync('')
  db.exec('PRAGMA journal_mode = MEMORY; CREATE TABLE keys (key TEXT PRIMARY KEY, copies INTEGER) WITHOUT ROWID; BEGIN')
  const addCopy = db.prepare('INSERT INTO keys VALUES (?, 1) ON CONFLICT DO UPDATE SET copies = copies + 1')
  const addId = db.prepare('INSERT OR IGNORE INTO keys VALUES (?, 1)')
  const matchCopy = db.prepare('UPDATE keys SET copies = copies - 1 WHERE key = ? AND copies > 0')
  const named = (facts: RecordFacts, text: string, subagent = '') => `${subagent} ${keyOf(facts, text)}`

  return {
    add(facts, text, subagent) {
      addCopy.run(named(facts, text, subagent))
    },

    isNew(facts: RecordFacts, text: string, subagent?: string): boolean {
      const key = named(facts, text, subagent)
      return facts.key === undefined ? matchCopy.run(key).changes === 0 : addId.run(key).changes > 0
    },

    close: () => db.close(),
  }
}
