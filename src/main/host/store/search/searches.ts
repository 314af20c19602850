import type { DatabaseSync } from 'node:sqlite'
import { BoundedMap } from '#core/bounded-map.ts'
import type { Excerpt, Found, Hit, SearchQuery } from '#core/search/query.ts'
import type { SessionRecord } from '#core/session/session.ts'
import type { ItemId } from '#core/transcript/item.ts'
import type { ItemView } from '../item-table.ts'
import type { Statements } from '../statements.ts'
import { createFinder, type Search } from './finder.ts'
import { excerptIn, needleOf } from './hits.ts'

/** Live sessions wait no longer than about a frame for a search. */
const SLICE_MS = 12
/** The page ends each search that it leaves. This bounds what a page that was reloaded leaves behind. */
const OPEN_SEARCHES = 16

/** Searches that go on over many calls, each by an id that its client chose. */
export interface Searches {
  /** One slice of a search. With a query, it starts the search. */
  search(id: string, limit: number, query?: SearchQuery): Promise<Found>
  endSearch(id: string): void
  /** One of an item's matches, counted from 0, with the lines around it. */
  excerpt(session: string, id: ItemId, text: string, nth: number): Promise<Excerpt | null>
  /** How many items a search still has to read in full. */
  unindexed(): number
}

/** The host's searches. One works only while it is asked for more, so to stop asking is to cancel it. */
export function createSearches(
  db: DatabaseSync,
  sql: Statements,
  sessions: () => SessionRecord[],
  viewOf: (session: string) => Promise<ItemView>,
): Searches {
  const open = new BoundedMap<string, Search>(OPEN_SEARCHES)
  const find = createFinder(db, sql, {
    sessions,
    async *parts(session, sieve) {
      const { whole, growing } = await viewOf(session)
      const stretch = { session, from: 0, to: Number.MAX_SAFE_INTEGER, growing }
      yield { whole, candidates: sieve(stretch) }
    },
  })

  return {
    async search(id, limit, query) {
      if (query) open.set(id, find(query))
      const search = open.get(id)
      if (!search) throw new Error('This search was interrupted. Start it again.')
      const hits: Hit[] = []
      const deadline = performance.now() + SLICE_MS
      do {
        const { value, done } = await search.next()
        if (done) {
          open.delete(id)
          return { hits, done }
        }
        if (value) hits.push(value)
      } while (hits.length < limit && performance.now() < deadline)
      return { hits, done: false }
    },

    endSearch(id) {
      open.delete(id)
    },

    async excerpt(session, id, text, nth) {
      const item = (await viewOf(session)).whole(id)
      return (item && excerptIn(item, needleOf(text), nth)) ?? null
    },

    unindexed: () => sql.get<{ n: number }>('SELECT count(*) AS n FROM search_pending')?.n ?? 0,
  }
}
