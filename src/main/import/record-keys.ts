import { hash } from 'node:crypto'
import { DatabaseSync } from 'node:sqlite'
import type { RecordFacts } from './source.ts'

/** Names records in their order. One with no id is named by its text and all before it, as two may be alike. */
export function createKeyMaker(): (facts: RecordFacts, text: string) => string {
  let previous = ''
  return ({ key }, text) => {
    previous = hash('sha256', key ?? previous + text, 'base64url').slice(0, 22)
    return previous
  }
}

export type KeySet = ReturnType<typeof openKeySet>

/** A set in flat memory: SQLite moves a nameless database to a temporary file once it outgrows its cache. */
export function openKeySet() {
  const db = new DatabaseSync('')
  db.exec('PRAGMA journal_mode = MEMORY; CREATE TABLE keys (key TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN')
  const insert = db.prepare('INSERT OR IGNORE INTO keys VALUES (?)')
  return {
    /** False if the key was there already. */
    add: (key: string): boolean => insert.run(key).changes > 0,
    close: () => db.close(),
  }
}
