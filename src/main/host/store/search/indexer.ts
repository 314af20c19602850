import type { DatabaseSync } from 'node:sqlite'
import { itemId } from '#core/transcript/item.ts'
import type { ItemTable } from '../item-table.ts'
import type { Statements } from '../statements.ts'
import { transaction } from '../transaction.ts'
import { chunksOf } from './chunks.ts'

/** Chunks added or dropped in one transaction, and pages merged in one: each takes a frame or two. */
const ADDED_CHUNKS = 192
/** Smaller slices are slower in sum, but others' writes wait less for one. */
const ADDED_CHUNKS_BESIDE_OTHERS = 48
const DROPPED_CHUNKS = 1000
const MERGED_PAGES = 32

const THE_ITEM = '(session, position, ordinal) = (?, ?, ?)'
const PENDING = 'search_items INDEXED BY search_items_pending WHERE pending = 1'
const NEWEST_PENDING = `SELECT * FROM ${PENDING} AND session = ? ORDER BY position DESC, ordinal DESC LIMIT 1`
const SESSIONS_PENDING = `SELECT session FROM (SELECT DISTINCT session FROM ${PENDING})
                          LEFT JOIN sessions ON id = session ORDER BY updated_at`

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
  /** The sessions that have items to index, the newest last. It is read again when it runs out. */
  let sessions: string[] = []

  /** A number is never used twice, so that a search in progress cannot take one chunk for another. */
  function reserve(count: number): number {
    const first = sql.get<{ next_chunk: number }>('SELECT next_chunk FROM search_progress')?.next_chunk ?? 0
    sql.run('UPDATE search_progress SET next_chunk = ?', first + count)
    return first
  }

  /** The newest first, as that is where a search begins. */
  function nextPending(): Row | undefined {
    for (let session = sessions.at(-1); session !== undefined; session = sessions.at(-1)) {
      const row = sql.get<Row>(NEWEST_PENDING, session)
      if (row) return row
      sessions.pop()
    }
    sessions = sql.all<{ session: string }>(SESSIONS_PENDING).map(({ session }) => session)
    return sessions.length > 0 ? nextPending() : undefined
  }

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
  function addChunks(resumed: Job | undefined, most: number): Job | undefined {
    const unchanged = `SELECT 1 FROM search_items WHERE ${THE_ITEM} AND first = ?`
    const taken: [id: number, text: string][] = []
    let job = resumed && sql.get(unchanged, ...resumed.key, resumed.first) ? resumed : begin()
    for (let room = most; job; job = room > 0 ? begin() : undefined) {
      const chunks = job.chunks.slice(job.added, job.added + room)
      for (const chunk of chunks) taken.push([job.first + job.added++, chunk])
      if (job.added < job.chunks.length) break
      sql.run(`UPDATE search_items SET pending = 0 WHERE ${THE_ITEM}`, ...job.key)
      room -= Math.max(1, chunks.length)
    }
    // All in a row: FTS5 writes out what it has gathered before any other write, which takes three times as long.
    for (const [id, text] of taken) sql.run('INSERT INTO search_text (rowid, text) VALUES (?, ?)', id, text)
    return job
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
    add(othersWrite = false): boolean {
      if (!nextPending()) return false
      const resumed = unfinished
      // After a rollback, the item starts again.
      unfinished = undefined
      const most = othersWrite ? ADDED_CHUNKS_BESIDE_OTHERS : ADDED_CHUNKS
      unfinished = transaction(db, () => addChunks(resumed, most))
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
