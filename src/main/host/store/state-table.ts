import type { Statements } from './statements.ts'

/** Small values by name, for whatever needs no table of its own. */
export function createStateTable(sql: Statements) {
  return {
    get: (key: string) => sql.get<{ value: string }>('SELECT value FROM state WHERE key = ?', key)?.value,
    set: (key: string, value: string) => sql.run('INSERT OR REPLACE INTO state VALUES (?, ?)', key, value),
    remove: (key: string) => sql.run('DELETE FROM state WHERE key = ?', key),
  }
}
