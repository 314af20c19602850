import { atom, useAtomValue } from 'jotai'
import { useMemo } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { appAtom } from '../app/atoms.ts'
import { openRunsAtom, workOfSessionAtom } from '../workstreams/atoms.ts'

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

/** The folder that the user knows a session by: for one in a worktree, the repository. */
export const folderOfAtom = atom((get) => {
  const placed = get(workOfSessionAtom)
  return ({ id, folder }: SessionView) => placed.get(id)?.job.repository ?? folder
})

/** Those of a run that is still open are listed with the run. */
const unarchivedAtom = atom((get) => {
  const [runs, placed] = [get(openRunsAtom), get(workOfSessionAtom)]
  const isInRun = ({ id }: SessionView) => runs.some((job) => job === placed.get(id)?.job)
  const unarchived = get(newestFirstAtom).filter(({ archived }) => !archived)
  return Object.groupBy(unarchived, (session) => (isInRun(session) ? 'inRuns' : 'others'))
})

export const foldersAtom = atom((get) => Map.groupBy(get(unarchivedAtom).others ?? [], get(folderOfAtom)))

export const listedSessionsAtom = atom((get) =>
  [...get(foldersAtom).values(), get(unarchivedAtom).inRuns?.toReversed() ?? []].flat(),
)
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
