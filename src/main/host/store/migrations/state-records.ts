import type { DatabaseSync } from 'node:sqlite'
import { messageOf } from '#core/result.ts'
import { isStorageFailure, primaryCodeOf, savepoint } from '../transaction.ts'

/** SQLite's code for an error in a statement, which includes malformed JSON. */
const SQLITE_ERROR = 1

/** The records of format 1's `state` table, on their way out. Each is either moved or kept in `unreadable_records`. */
export interface StateRecords {
  get(key: string): string | undefined
  keysUnder(prefix: string): string[]
  /** Marks a record as moved. */
  drop(key: string): void
  /** Moves one record, if it is there. Should `insert` throw, all that it wrote is undone and the record is kept. */
  move(key: string, insert: (json: string) => void): void
  /** Moves a list. An entry that cannot be read costs only itself. */
  moveEach(key: string, insert: (json: string) => void): void
  /** Keeps every record that has not been moved. */
  keepRest(): void
}

export function parseList(json: string): unknown[] {
  const value: unknown = JSON.parse(json)
  if (!Array.isArray(value)) throw new Error('It is not a list.')
  return value
}

export function readStateRecords(db: DatabaseSync): StateRecords {
  // An empty value was a deleted one.
  const rows = db.prepare("SELECT key, value FROM state WHERE value <> '' ORDER BY key").all()
  const records = new Map(rows.map(({ key, value }) => [String(key), String(value)]))
  const insertUnreadable = db.prepare('INSERT INTO unreadable_records VALUES (?, ?, ?, ?)')

  function insertOrKeep(key: string, json: string, insert: (json: string) => void): void {
    try {
      savepoint(db, () => insert(json))
    } catch (error) {
      if (isStorageFailure(error) && primaryCodeOf(error) !== SQLITE_ERROR) throw error
      insertUnreadable.run(key, json, messageOf(error), 0)
    }
  }

  function move(key: string, insert: (json: string) => void): void {
    const json = records.get(key)
    records.delete(key)
    if (json !== undefined) insertOrKeep(key, json, insert)
  }

  return {
    move,
    get: (key) => records.get(key),
    keysUnder: (prefix) => [...records.keys()].filter((key) => key.startsWith(prefix)),

    drop(key) {
      records.delete(key)
    },

    moveEach(key, insert) {
      move(key, (json) => {
        for (const entry of parseList(json)) insertOrKeep(key, JSON.stringify(entry), insert)
      })
    },

    keepRest() {
      for (const [key, value] of records) {
        const wasReported = key.startsWith('unreadable:')
        insertUnreadable.run(key, value, 'No record that could be read refers to it.', Number(wasReported))
      }
    },
  }
}
