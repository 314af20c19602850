import { atom, useAtomValue } from 'jotai'
import { atomWithStorage } from 'jotai/utils'
import { useMemo } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { hasFinished } from '#core/inbox/finished.ts'
import { COMMAND, type SessionView, TERMINAL } from '#core/session/session.ts'
import { appAtom, bootedAppAtom, shownSessionAtom } from './app.ts'
import { openRunsAtom, workOfSessionAtom } from './workstreams.ts'

export const sessionsAtom = atom<ReadonlyMap<string, SessionView>>(new Map())

/** The sessions that finished while another screen was shown, and have not been opened since. */
export const unseenAtom = atomWithStorage<string[]>('unseen-sessions', [], undefined, { getOnInit: true })

export const seeSessionAtom = atom(null, (get, set, id: string) => {
  if (get(unseenAtom).includes(id))
    set(
      unseenAtom,
      get(unseenAtom).filter((other) => other !== id),
    )
})

export const putSessionAtom = atom(null, (get, set, session: SessionView) => {
  const { id, status } = session
  const was = get(sessionsAtom).get(id)
  set(sessionsAtom, new Map(get(sessionsAtom)).set(id, session))
  if (!was || was.status === status || id === get(shownSessionAtom)) return
  if (status === 'working') set(seeSessionAtom, id)
  else if (hasFinished(agentOf(get(bootedAppAtom)?.agents ?? [], session.agent), was.status, status))
    set(unseenAtom, [...get(unseenAtom), id])
})

export const removeSessionAtom = atom(null, (get, set, id: string) => {
  const rest = new Map(get(sessionsAtom))
  rest.delete(id)
  set(sessionsAtom, rest)
  set(seeSessionAtom, id)
})

/** Sorted by creation, not by activity: a row must not jump from under the pointer. */
const newestFirstAtom = atom((get) => [...get(sessionsAtom).values()].sort((a, b) => b.createdAt - a.createdAt))

/** The folder that the user knows a session by: for one in a worktree, the repository. */
export const folderOfAtom = atom((get) => {
  const placed = get(workOfSessionAtom)
  return ({ id, folder }: SessionView) => placed.get(id)?.batch.repository ?? folder
})

/** The sessions of a batch that is still open are listed with that batch. */
const unarchivedAtom = atom((get) => {
  const runs = get(openRunsAtom)
  const placed = get(workOfSessionAtom)
  const isInRun = ({ id }: SessionView) => runs.some((batch) => batch === placed.get(id)?.batch)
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

type Agent = Pick<AgentInfo, 'name' | 'conversational' | 'models' | 'terminal' | 'ownTerminal' | 'artifacts'>

const NAMES_WITHOUT_AGENT = new Map([
  [TERMINAL, 'Terminal'],
  [COMMAND, 'Command'],
])

/** An agent that has since been removed from settings still has its sessions. */
export function agentOf(agents: AgentInfo[], id: string): Agent {
  const terminal = id === TERMINAL
  const unlisted = {
    name: NAMES_WITHOUT_AGENT.get(id) ?? id,
    conversational: false,
    models: [],
    terminal,
    ownTerminal: false,
    artifacts: false,
  }
  return agents.find((agent) => agent.id === id) ?? unlisted
}

export const useAgent = (id: string): Agent => agentOf(useAtomValue(appAtom).agents, id)
