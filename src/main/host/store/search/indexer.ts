import type { DatabaseSync } from 'node:sqlite'
import { itemId } from '#core/transcript/item.ts'
import type { ItemTable } from '../item-table.ts'
import type { Statements } from '../statements.ts'
import { transaction } from '../transaction.ts'
import { chunksOf } from './chunks.ts'

/** Chunks added or dropped in one transaction, and pages merged in one: each takes about a frame. */
const ADDED_CHUNKS = 48
const DROPPED_CHUNKS = 1000
const MERGED_PAGES = 32

const THE_ITEM = '(session, position, ordinal) = (?, ?, ?)'

interface Row {
  session: string
  position: number
  ordinal: number
  first: number | null
  kinds: string
}

/** A big item takes many slices. */
interface Job {
  key: [session: string, position: number, ordinal: number]
  first: number
  chunks: string[]
  added: number
}

/** How many rows this connection has written. */
export const totalChanges = (sql: Statements): number => sql.get<{ n: number }>('SELECT total_changes() AS n')?.n ?? 0

/** Brings the index in step with the items. Each function does one slice, and says whether it found work. */
export function createIndexer(db: DatabaseSync, sql: Statements, items: ItemTable) {
  let unfinished: Job | undefined

  /** A number is never used twice, so that a search in progress cannot take one chunk for another. */
  function reserve(count: number): number {
    const first = sql.get<{ next_chunk: number }>('SELECT next_chunk FROM search_progress')?.next_chunk ?? 0
    sql.run('UPDATE search_progress SET next_chunk = ?', first + count)
    return first
  }

  const nextPending = () => sql.get<Row>('SELECT * FROM search_items WHERE pending = 1 LIMIT 1')

  function begin(): Job | undefined {
    const row = nextPending()
    if (!row) return undefined
    // A kill cut this item short.
    if (row.kinds !== '') sql.run('INSERT INTO search_garbage VALUES (?, ?)', row.first, row.kinds.length)
    const item = items.view(row.session, []).whole(itemId(row.position, row.ordinal))
    const { chunks, kinds } = item ? chunksOf(item) : { chunks: [], kinds: '' }
    const job: Job = { key: [row.session, row.position, row.ordinal], first: reserve(chunks.length), chunks, added: 0 }
    sql.run(`UPDATE search_items SET first = ?, kinds = ? WHERE ${THE_ITEM}`, job.first, kinds, ...job.key)
    return job
  }

  /** Gives the job that there was no room to finish. */
  function addChunks(resumed: Job | undefined): Job | undefined {
    const unchanged = `SELECT 1 FROM search_items WHERE ${THE_ITEM} AND first = ?`
    let job = resumed && sql.get(unchanged, ...resumed.key, resumed.first) ? resumed : begin()
    for (let room = ADDED_CHUNKS; job; job = room > 0 ? begin() : undefined) {
      const chunks = job.chunks.slice(job.added, job.added + room)
      for (const chunk of chunks) {
        sql.run('INSERT INTO search_text (rowid, text) VALUES (?, ?)', job.first + job.added++, chunk)
      }
      if (job.added < job.chunks.length) return job
      sql.run(`UPDATE search_items SET pending = 0 WHERE ${THE_ITEM}`, ...job.key)
      room -= Math.max(1, chunks.length)
    }
    return undefined
  }

  function dropChunks(): void {
    const query = 'SELECT first, count FROM search_garbage LIMIT 1'
    let room = DROPPED_CHUNKS
    while (room > 0) {
      const range = sql.get<{ first: number; count: number }>(query)
      if (!range) break
      const kept = Math.max(0, range.count - room)
      for (let index = kept; index < range.count; index++) {
        sql.run('DELETE FROM search_text WHERE rowid = ?', range.first + index)
      }
      if (kept > 0) sql.run('UPDATE search_garbage SET count = ? WHERE first = ?', kept, range.first)
      else sql.run('DELETE FROM search_garbage WHERE first = ?', range.first)
      room -= range.count - kept
    }
    sql.run('UPDATE search_progress SET merge_owed = 1')
  }

  /** A dropped chunk is only marked. Its trigrams go when their part of the index is written again. */
  function merge(): void {
    const before = totalChanges(sql)
    sql.run(`INSERT INTO search_text (search_text, rank) VALUES ('merge', ${MERGED_PAGES})`)
    // Fewer than two changes is how FTS5 says that there was nothing to merge.
    if (totalChanges(sql) - before < 2) sql.run('UPDATE search_progress SET merge_owed = 0')
  }

  return {
    add(): boolean {
      if (!nextPending()) return false
      const resumed = unfinished
      // After a rollback, the item starts again.
      unfinished = undefined
      unfinished = transaction(db, () => addChunks(resumed))
      return true
    },

    sweep(): boolean {
      if (sql.get('SELECT 1 FROM search_garbage')) transaction(db, dropChunks)
      else if (sql.get('SELECT 1 FROM search_progress WHERE merge_owed')) transaction(db, merge)
      else return false
      return true
    },
  }
}
