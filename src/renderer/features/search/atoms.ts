import { atom, getDefaultStore } from 'jotai'
import type { Hit, SearchQuery } from '#core/search/query.ts'
import { screenAtom } from '../../state/app.ts'

/** A screenful or two. */
export const PAGE_HITS = 30

/** The Search screen as it was left, so that a look at one hit does not lose the others. */
export const searchAtom = atom<{ query: SearchQuery; count: number; opened?: string }>({
  query: { text: '' },
  count: PAGE_HITS,
})

export const keyOfHit = ({ session, item }: Hit): string => `${session}/${item}`

export function openSearch(text: string): void {
  const store = getDefaultStore()
  store.set(searchAtom, { query: { text }, count: PAGE_HITS })
  store.set(screenAtom, { name: 'search' })
}
