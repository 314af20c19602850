import { atom, getDefaultStore } from 'jotai'
import type { Excerpt, Hit } from '#core/search/query.ts'
import type { ItemId } from '#core/transcript/item.ts'
import { screenAtom, shownSessionAtom } from '../../state/app.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { disclosedAtom, disclosureKey } from '../../state/transcript-scope.ts'
import { shownTabAtom } from '../handoff/actions.ts'

const store = getDefaultStore()

/** The find bar, while it is open. `calls` counts the times that it was asked for, each of which gives it the focus. */
export const findAtom = atom<{ session: string; text: string; calls: number } | null>(null)

/** The match to have on screen: one of a hit's, counted from 0. */
export interface Target {
  hit: Hit
  nth: number
  text: string
}
export const targetAtom = atom<Target | null>(null)

/** The target's own lines, under an item whose card does not show them. */
export const excerptAtom = atom<{ under: ItemId; excerpt: Excerpt } | null>(null)

export const pathOf = ({ parents, item }: Hit): ItemId[] => [...parents, item]

export function closeFind(): void {
  store.set(findAtom, null)
  store.set(targetAtom, null)
}

store.sub(shownSessionAtom, closeFind)

/** Unfolds everything between the transcript and a match, and makes it the target. */
export function goTo(target: Target): void {
  const { hit } = target
  const groups = disclosureKey(hit.session, 'group:')
  // A folded run opens for an open step inside it, unless the user has closed it.
  const kept = [...store.get(disclosedAtom)].filter(([key, open]) => open || !key.startsWith(groups))
  const opened = [...pathOf(hit), `whole:${hit.item}`].map((row) => [disclosureKey(hit.session, row), true] as const)
  store.set(disclosedAtom, new Map([...kept, ...opened]))
  store.set(targetAtom, target)
}

export function openFind(id: string, text?: string): void {
  const session = store.get(sessionsAtom).get(id)
  if (!session) return
  if (store.get(shownSessionAtom) !== id) store.set(screenAtom, { name: 'session', id })
  store.set(shownTabAtom, session, 'transcript')
  const open = store.get(findAtom)
  store.set(findAtom, { session: id, text: text ?? open?.text ?? '', calls: (open?.calls ?? 0) + 1 })
}

/** Shows a hit in its session, with the find bar ready to go on from there. */
export function openHit(hit: Hit, text: string): void {
  openFind(hit.session, text)
  goTo({ hit, nth: hit.nth, text })
}
