import { atom } from 'jotai'
import { atomWithStorage } from 'jotai/utils'
import { sessionsAtom } from './sessions.ts'

export type Tab = 'transcript' | 'terminal' | 'raw'

const storedAtom = atomWithStorage<Record<string, Tab>>('session-tabs', {}, undefined, { getOnInit: true })

/** The tab that each session was left on. */
export const tabsAtom = atom(
  (get) => get(storedAtom),
  (get, set, session: string, tab: Tab) => {
    const kept = Object.entries(get(storedAtom)).filter(([id]) => get(sessionsAtom).has(id))
    set(storedAtom, { ...Object.fromEntries(kept), [session]: tab })
  },
)
