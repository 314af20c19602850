import { setImmediate as nextTask } from 'node:timers/promises'
import type { DatabaseUsage } from '#core/contract/search.ts'
import type { Statements } from './statements.ts'

/** Rows measured in one slice. SQLite knows a value's size without reading it. */
const SLICE_ROWS = 1000

const ITEM_BYTES = 'octet_length(preview) + ifnull(octet_length(body), 0)'
const sum = (sizes: Iterable<number>) => [...sizes].reduce((total, bytes) => total + bytes, 0)

/** What takes the space inside the database. */
export async function measureUsage(sql: Statements): Promise<Omit<DatabaseUsage, 'total'>> {
  /** Adds up a table's rows by their session. */
  async function measure(table: string, bytes: string): Promise<Map<string, number>> {
    const query = `SELECT session, total(bytes) AS bytes, max(id) AS last FROM (
                     SELECT rowid AS id, session, ${bytes} AS bytes FROM ${table}
                     WHERE rowid > ? ORDER BY rowid LIMIT ${SLICE_ROWS}
                   ) GROUP BY session ORDER BY max(id)`
    const sizes = new Map<string, number>()
    for (let after: number | undefined = -1; after !== undefined; await nextTask()) {
      const rows: { session: string; bytes: number; last: number }[] = sql.all(query, after)
      for (const { session, bytes } of rows) sizes.set(session, (sizes.get(session) ?? 0) + bytes)
      after = rows.at(-1)?.last
    }
    return sizes
  }

  const logs = await measure('log', 'octet_length(data)')
  const items = await measure('items', ITEM_BYTES)
  const index = await measure('search_filters', 'octet_length(filter)')
  const sessions = sql.all<{ id: string }>('SELECT id FROM sessions').map(({ id }) => ({
    id,
    bytes: sum([logs, items, index].map((sizes) => sizes.get(id) ?? 0)),
  }))
  return {
    logs: sum(logs.values()),
    transcripts: sum(items.values()),
    index: sum(index.values()),
    sessions: sessions.sort((a, b) => b.bytes - a.bytes),
  }
}
