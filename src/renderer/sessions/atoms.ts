import { atom, useAtomValue } from 'jotai'
import { useMemo } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { appAtom } from '../app/atoms.ts'

export const sessionsAtom = atom<ReadonlyMap<string, SessionView>>(new Map())

export const putSessionAtom = atom(null, (get, set, session: SessionView) => {
  set(sessionsAtom, new Map(get(sessionsAtom)).set(session.id, session))
})

export const removeSessionAtom = atom(null, (get, set, id: string) => {
  const rest = new Map(get(sessionsAtom))
  rest.delete(id)
  set(sessionsAtom, rest)
})

/** By when they were made, not when they last moved: a row must not jump from under the pointer. */
const newestFirstAtom = atom((get) => [...get(sessionsAtom).values()].sort((a, b) => b.createdAt - a.createdAt))

export const foldersAtom = atom((get) =>
  Map.groupBy(
    get(newestFirstAtom).filter(({ archived }) => !archived),
    ({ folder }) => folder,
  ),
)

export const listedSessionsAtom = atom((get) => [...get(foldersAtom).values()].flat())
export const archivedSessionsAtom = atom((get) => get(newestFirstAtom).filter(({ archived }) => archived))

export function useSession(id: string): SessionView | undefined {
  return useAtomValue(useMemo(() => atom((get) => get(sessionsAtom).get(id)), [id]))
}

/** An agent that has since been removed from settings still has its sessions. */
export function useAgent(
  id: string,
): Pick<AgentInfo, 'name' | 'conversational' | 'models' | 'terminal' | 'ownTerminal'> {
  const terminal = id === TERMINAL
  const unlisted = { name: terminal ? 'Terminal' : id, conversational: false, models: [], terminal, ownTerminal: false }
  return useAtomValue(appAtom).agents.find((agent) => agent.id === id) ?? unlisted
}
