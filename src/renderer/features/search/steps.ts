import type { Hit } from '#core/search/query.ts'
import { compareItemIds } from '#core/transcript/item.ts'

/** One of a hit's matches. A session's hits come newest first, so its matches are counted from its end too. */
export interface Match {
  hit: Hit
  nth: number
}

export const countMatches = (hits: readonly Hit[]): number => hits.reduce((sum, { matches }) => sum + matches, 0)

export const lastIn = (hit: Hit | undefined): Match | undefined => hit && { hit, nth: hit.matches - 1 }
const firstIn = (hit: Hit | undefined): Match | undefined => hit && { hit, nth: 0 }

/** Counted from 1, once the search has come that far. */
export function numberOf({ hit, nth }: Match, hits: readonly Hit[]): number | undefined {
  const index = hits.findIndex(({ item }) => item === hit.item)
  return index < 0 ? undefined : countMatches(hits.slice(0, index + 1)) - nth
}

/** The neighbouring match. It goes round only when all of the hits are known. */
export function step(from: Match, way: 'earlier' | 'later', hits: readonly Hit[], all: boolean): Match | undefined {
  const hit = hits.find(({ item }) => item === from.hit.item) ?? from.hit
  const nth = from.nth + (way === 'earlier' ? -1 : 1)
  if (nth >= 0 && nth < hit.matches) return { hit, nth }
  return way === 'earlier'
    ? lastIn(hits.find(({ item }) => compareItemIds(item, hit.item) < 0) ?? (all ? hits[0] : undefined))
    : firstIn(hits.findLast(({ item }) => compareItemIds(item, hit.item) > 0) ?? (all ? hits.at(-1) : undefined))
}
