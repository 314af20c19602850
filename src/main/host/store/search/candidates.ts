import type { DatabaseSync } from 'node:sqlite'
import { KINDS, type Kind } from '#core/search/query.ts'
import { type Item, type ItemId, splitItemId } from '#core/transcript/item.ts'
import type { Statements } from '../statements.ts'
import { digitOf, trigramQuery } from './chunks.ts'

/** The index is asked about this many chunks at once, and the items of this many log positions: a few milliseconds. */
const CHUNK_BLOCK = 16_384
const POSITION_BLOCK = 2048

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
export function createCandidates(db: DatabaseSync, sql: Statements) {
  let mayMatch: (first: number, kinds: string) => boolean
  db.function('may_match', (first, kinds) => Number(mayMatch(Number(first), String(kinds))))

  /** A byte for each chunk so far: 0 if it lacks one of the trigrams. */
  function* markChunks(trigrams: string): Generator<undefined, Uint8Array> {
    const last = sql.get<{ id: number | null }>('SELECT max(id) AS id FROM search_text_docsize')?.id ?? -1
    const marks = new Uint8Array(last + 1)
    const query = `SELECT json_group_array(rowid) AS ids FROM search_text
                   WHERE search_text MATCH ? AND rowid >= ? AND rowid < ?`
    for (let from = 0; from <= last; from += CHUNK_BLOCK) {
      // FTS5 narrows its reading only by bounds that are integers.
      const found = sql.get<{ ids: string }>(query, trigrams, BigInt(from), BigInt(from + CHUNK_BLOCK))
      for (const id of JSON.parse(found?.ids ?? '[]')) marks[id] = 1
      yield
    }
    return marks
  }

  return function* sieveFor(needle: string, kinds: readonly Kind[] = KINDS): Generator<undefined, Sieve> {
    const trigrams = trigramQuery(needle)
    const marks = trigrams === undefined ? new Uint8Array() : yield* markChunks(trigrams)
    const wanted = kinds.map(digitOf).join('')

    function hasMarkedChunk(first: number, digits: string): boolean {
      for (let index = 0; index < digits.length; index++) {
        // A chunk that is newer than the marks has none, and passes.
        if (marks[first + index] !== 0 && wanted.includes(digits.charAt(index))) return true
      }
      return false
    }

    const newest = 'SELECT max(position) AS position FROM search_items WHERE session = ? AND position < ?'
    const block = `SELECT position || '.' || ordinal AS id FROM search_items
                   WHERE session = ? AND position >= ? AND position < ?
                     AND (pending OR may_match(first, kinds) OR position IN (SELECT value FROM json_each(?)))
                   ORDER BY position DESC, ordinal DESC`
    return function* ({ session, from, to, growing }) {
      const unstored = JSON.stringify(growing.map(({ id }) => splitItemId(id)[0]))
      for (let end = to; end > from; ) {
        const last = sql.get<{ position: number | null }>(newest, session, end)?.position ?? -1
        const start = Math.max(from, last + 1 - POSITION_BLOCK)
        mayMatch = hasMarkedChunk
        for (const { id } of sql.all<{ id: ItemId }>(block, session, start, last + 1, unstored)) yield id
        yield
        end = start
      }
    }
  }
}
