import { atom } from 'jotai'
import { sessionsAtom } from './sessions.ts'
import { windowAtom } from './window-atom.ts'

/** What fills a session's screen. `terminal` is the agent's own interface, during a hand-over. */
export type Tab = 'transcript' | 'terminal' | 'raw'

const storedAtom = windowAtom<Record<string, Tab>>('session-tabs', {})

/** The tab that each session was left on. */
export const tabsAtom = atom(
  (get) => get(storedAtom),
  (get, set, session: string, tab: Tab) => {
    const kept = Object.entries(get(storedAtom)).filter(([id]) => get(sessionsAtom).has(id))
    set(storedAtom, { ...Object.fromEntries(kept), [session]: tab })
  },
)
