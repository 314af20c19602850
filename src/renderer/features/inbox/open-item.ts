import { getDefaultStore } from 'jotai'
import type { InboxItem } from '#core/inbox/items.ts'
import { screenAtom, shownSessionAtom } from '../../state/app.ts'
import { openSidePanel } from '../../state/side-panel.ts'
import type { Tone } from '../../ui/dot.tsx'
import { inboxAtom } from './atoms.ts'

export const TONES: Record<InboxItem['kind'], Tone> = {
  approval: 'waiting',
  failure: 'bad',
  'pull-request': 'waiting',
  review: 'ok',
}

const store = getDefaultStore()

/** Shows the place where an item is dealt with. */
export function openItem({ kind, session: { id } }: InboxItem): void {
  if (kind === 'review') openSidePanel({ session: id, tab: 'changes' })
  else store.set(screenAtom, { name: 'session', id })
}

/** The first item of the next session in the inbox, after the one that is shown. */
export function nextItem(): InboxItem | undefined {
  const items = store.get(inboxAtom)
  const shown = store.get(shownSessionAtom)
  const last = items.findLastIndex(({ session }) => session.id === shown)
  return [...items.slice(last + 1), ...items].find(({ session }) => session.id !== shown)
}
