import { atom, getDefaultStore } from 'jotai'
import { handoffOf, type Purpose } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { type Tab, tabsAtom } from '../../state/session-tabs.ts'
import { attempt } from '../../ui/toast.tsx'
import { announcePalette } from '../terminal/announce-palette.ts'

/** The tab of each hand-over. It is kept apart from the session's own, so that taking it back shows the transcript. */
const awayTabsAtom = atom<Record<string, Tab>>({})

/** The tab that a session shows. */
export const shownTabAtom = atom(
  (get) => {
    const own = get(tabsAtom)
    const away = get(awayTabsAtom)
    return (session: SessionView): Tab => {
      const handoff = handoffOf(session)
      if (handoff) return away[handoff.id] ?? 'terminal'
      // An earlier release also stored `terminal` here.
      return own[session.id] === 'raw' ? 'raw' : 'transcript'
    }
  },
  (get, set, session: SessionView, tab: Tab) => {
    const handoff = handoffOf(session)
    if (handoff) set(awayTabsAtom, { ...get(awayTabsAtom), [handoff.id]: tab })
    else set(tabsAtom, session.id, tab)
  },
)

/** Shows the session, with its agent's own interface or sign-in in the place of the transcript. */
export async function handOver(session: string, purpose: Purpose): Promise<void> {
  const store = getDefaultStore()
  store.set(tabsAtom, session, 'transcript')
  store.set(screenAtom, { name: 'session', id: session })
  await announcePalette()
  await attempt(bridge.handOver({ session, purpose }))
}

export const takeBack = (session: string) => attempt(bridge.takeBack({ session }))
