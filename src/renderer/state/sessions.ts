import { atom, getDefaultStore, useAtomValue } from 'jotai'
import { useMemo } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { hostOf } from '#core/hosts.ts'
import type { Project } from '#core/project.ts'
import type { Result } from '#core/result.ts'
import { COMMAND, type SessionView, TERMINAL } from '#core/session/session.ts'
import { attempt } from '../ui/toast.tsx'
import { appAtom, previousSessionAtom, screenAtom, shownSessionAtom } from './app.ts'
import { allAgentsAtom, allProjectsAtom, stateOfHostAtom } from './hosts.ts'
import { openRunsAtom, workOfSessionAtom } from './workstreams.ts'

export const sessionsAtom = atom<ReadonlyMap<string, SessionView>>(new Map())

export const putSessionAtom = atom(null, (get, set, session: SessionView) => {
  set(sessionsAtom, new Map(get(sessionsAtom)).set(session.id, session))
})

/** Shows a session once the host has made it, or else says why it has not. */
export async function showNewSession(creating: Promise<Result<SessionView>>): Promise<void> {
  const created = await attempt(creating)
  if (!created.ok) return
  const store = getDefaultStore()
  store.set(putSessionAtom, created.value)
  store.set(screenAtom, { name: 'session', id: created.value.id })
}

export const removeSessionAtom = atom(null, (get, set, id: string) => {
  const rest = new Map(get(sessionsAtom))
  rest.delete(id)
  set(sessionsAtom, rest)
})

/** Sorted by creation, not by activity: a row must not jump from under the pointer. */
export const newestFirst = (a: SessionView, b: SessionView): number => b.createdAt - a.createdAt

export const newestFirstAtom = atom((get) => [...get(sessionsAtom).values()].sort(newestFirst))

/** The agent of the newest session, for a project that has had none. */
export const lastAgentAtom = atom((get) => {
  const { agents } = get(appAtom)
  return get(newestFirstAtom).find(({ agent }) => agents.some(({ id, demo }) => id === agent && !demo))?.agent
})

/** The sessions of a batch that is still open are listed with that batch. */
const unarchivedAtom = atom((get) => {
  const runs = new Set(get(openRunsAtom))
  const ofRuns = new Set([...get(workOfSessionAtom)].filter(([, { batch }]) => runs.has(batch)).map(([id]) => id))
  const unarchived = get(newestFirstAtom).filter(({ archived }) => !archived)
  if (ofRuns.size === 0) return { others: unarchived, inRuns: [] }
  return {
    others: unarchived.filter(({ id }) => !ofRuns.has(id)),
    inRuns: unarchived.filter(({ id }) => ofRuns.has(id)),
  }
})

export const pinnedSessionsAtom = atom((get) => get(unarchivedAtom).others.filter(({ pinned }) => pinned))

/** The sidebar's projects with their sessions. Those that have none come last. */
export const projectGroupsAtom = atom((get) => {
  const groups = new Map<string, { project: Project; sessions: SessionView[] }>()
  for (const session of get(unarchivedAtom).others) {
    const { project } = session
    if (!groups.has(project.folder)) groups.set(project.folder, { project, sessions: [] })
    if (!session.pinned) groups.get(project.folder)?.sessions.push(session)
  }
  for (const project of get(allProjectsAtom).toReversed()) {
    if (project.listed && !groups.has(project.folder)) groups.set(project.folder, { project, sessions: [] })
  }
  return [...groups.values()]
})

/** In the order of the sidebar. */
export const listedSessionsAtom = atom((get) => {
  const byProject = get(projectGroupsAtom).map(({ sessions }) => sessions)
  return get(pinnedSessionsAtom).concat(...byProject, get(unarchivedAtom).inRuns.toReversed())
})

/** The session that a split opens: the one that was shown before, or else the first other. */
export const companionAtom = atom(
  (get) => get(previousSessionAtom) ?? get(listedSessionsAtom).find(({ id }) => id !== get(shownSessionAtom))?.id,
)

/** Without the set-ups and checks, which archive themselves and would outnumber the user's own. Search finds their output. */
export const archivedSessionsAtom = atom((get) =>
  get(newestFirstAtom).filter(({ archived, agent }) => archived && agent !== COMMAND),
)

export function useSession(id: string): SessionView | undefined {
  return useAtomValue(useMemo(() => atom((get) => get(sessionsAtom).get(id)), [id]))
}

type Agent = Pick<
  AgentInfo,
  'name' | 'conversational' | 'demo' | 'models' | 'defaultModel' | 'terminal' | 'ownTerminal' | 'artifacts'
>

const NAMES_WITHOUT_AGENT = new Map([
  [TERMINAL, 'Terminal'],
  [COMMAND, 'Command'],
])

/** An agent that has since been removed from settings still has its sessions. */
function findAgent(agents: AgentInfo[], id: string): Agent {
  const terminal = id === TERMINAL
  const unlisted = {
    name: NAMES_WITHOUT_AGENT.get(id) ?? id,
    conversational: false,
    demo: false,
    models: [],
    terminal,
    ownTerminal: false,
    artifacts: false,
  }
  return agents.find((agent) => agent.id === id) ?? unlisted
}

/** Gives an agent as the host of a session or a folder has it. With neither, it is that of any host. */
export const agentOfAtom = atom((get) => {
  const [stateOf, all] = [get(stateOfHostAtom), get(allAgentsAtom)]
  return (id: string, where?: string): Agent => findAgent(where === undefined ? all : stateOf(hostOf(where)).agents, id)
})

export const useAgent = (id: string, where?: string): Agent => useAtomValue(agentOfAtom)(id, where)
