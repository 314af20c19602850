import type { DatabaseSync } from 'node:sqlite'
import { KINDS, type Kind } from '#core/search/query.ts'
import { type Item, type ItemId, itemId, splitItemId } from '#core/transcript/item.ts'
import type { Statements } from '../statements.ts'
import { filterTest } from './filter.ts'

/** The filters of this many items are read at once: a few milliseconds. */
const BLOCK_ITEMS = 512

const BLOCK_START = `SELECT min(position) AS position FROM (
                       SELECT position FROM items WHERE session = ? AND position >= ? AND position < ?
                       ORDER BY position DESC LIMIT ${BLOCK_ITEMS})`
const IN_BLOCK = 'session = ?1 AND position >= ?2 AND position < ?3'
const BLOCK = `SELECT position, ordinal FROM search_filters
                 WHERE ${IN_BLOCK} AND kind IN (SELECT value FROM json_each(?4)) AND may_match(filter)
               UNION SELECT position, ordinal FROM search_pending WHERE ${IN_BLOCK}
               UNION SELECT position, ordinal FROM items
                 WHERE ${IN_BLOCK} AND position IN (SELECT value FROM json_each(?5))
               ORDER BY position DESC, ordinal DESC`

/** A stretch of a session's log. `growing` are items that have more text than is stored. */
interface Stretch {
  session: string
  from: number
  to: number
  growing: Item[]
}

/** Gives the items that may match, the newest first, and `undefined` wherever the caller may take a break. */
export type Sieve = (stretch: Stretch) => Generator<ItemId | undefined>

/** Rules out items by the index. It never rules out one that is not indexed yet, so a search is right while it lags. */
export function createCandidates(
  db: DatabaseSync,
  sql: Statements,
): (needle: string, kinds?: readonly Kind[]) => Sieve {
  /** Searches take turns, and each sets this before it asks. */
  let mayMatch: (filter: Uint8Array) => boolean
  db.function('may_match', (filter) => Number(filter instanceof Uint8Array && mayMatch(filter)))

  return (needle, kinds = KINDS) => {
    const test = filterTest(needle)
    const wanted = JSON.stringify(kinds)
    return function* ({ session, from, to, growing }) {
      const unstored = JSON.stringify(growing.map(({ id }) => splitItemId(id)[0]))
      for (let end = to; end > from; ) {
        const start = sql.get<{ position: number | null }>(BLOCK_START, session, from, end)?.position ?? from
        mayMatch = test
        const rows = sql.all<{ position: number; ordinal: number }>(BLOCK, session, start, end, wanted, unstored)
        for (const { position, ordinal } of rows) yield itemId(position, ordinal)
        yield
        end = start
      }
    }
  }
}
