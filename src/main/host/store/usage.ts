import { setImmediate as nextTask } from 'node:timers/promises'
import type { DatabaseUsage } from '#core/contract/search.ts'
import type { Statements } from './statements.ts'

/** Rows measured in one slice. SQLite knows a value's size without reading it. */
const SLICE_ROWS = 1000

const ITEM_BYTES = 'octet_length(preview) + ifnull(octet_length(body), 0)'
const sum = (sizes: Iterable<number>) => [...sizes].reduce((total, bytes) => total + bytes, 0)

/** What takes the space inside the database. */
export async function measureUsage(sql: Statements): Promise<Omit<DatabaseUsage, 'total'>> {
  /** Adds up a table's rows by their owner. */
  async function measure(table: string, owner: string, bytes: string): Promise<Map<string, number>> {
    // The ids of the index's rows are too large for a number.
    const query = `SELECT owner, total(bytes) AS bytes, CAST(max(id) AS TEXT) AS last FROM (
                     SELECT rowid AS id, ${owner} AS owner, ${bytes} AS bytes FROM ${table}
                     WHERE rowid > CAST(? AS INTEGER) ORDER BY rowid LIMIT ${SLICE_ROWS}
                   ) GROUP BY owner ORDER BY max(id)`
    const sizes = new Map<string, number>()
    for (let after: string | undefined = '-1'; after !== undefined; await nextTask()) {
      const rows: { owner: string; bytes: number; last: string }[] = sql.all(query, after)
      for (const { owner, bytes } of rows) sizes.set(owner, (sizes.get(owner) ?? 0) + bytes)
      after = rows.at(-1)?.last
    }
    return sizes
  }

  const logs = await measure('log', 'session', 'octet_length(data)')
  const items = await measure('items', 'session', ITEM_BYTES)
  const index = sum((await measure('search_text_data', "''", 'octet_length(block)')).values())

  const query = `SELECT id, (SELECT total(length(kinds)) FROM search_items WHERE session = id) AS chunks FROM sessions`
  const indexed = sql.all<{ id: string; chunks: number }>(query)
  const chunkBytes = index / Math.max(1, sum(indexed.map(({ chunks }) => chunks)))
  const sessions = indexed.map(({ id, chunks }) => ({
    id,
    bytes: sum([logs, items].map((sizes) => sizes.get(id) ?? 0)) + Math.round(chunks * chunkBytes),
  }))
  return {
    logs: sum(logs.values()),
    transcripts: sum(items.values()),
    index,
    sessions: sessions.sort((a, b) => b.bytes - a.bytes),
  }
}
