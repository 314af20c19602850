import type { HostOperation, InputOf } from '#core/contract/contract.ts'
import type { Mode } from '#core/policy/request.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { findFolder, isWithin } from '../../system/files/folder.ts'
import { agentSessionsAbove } from '../processes/ancestry.ts'
import type { Peer } from './connection.ts'
import type { Services } from './services.ts'

const NARROWEST_FIRST: Mode[] = ['plan', 'ask', 'edits', 'auto']

/** These read, stop or wait. Any operation that is neither here nor in `gives` below is refused to an agent. */
const HARMLESS = new Set<HostOperation>([
  'subscribe',
  'appState',
  'listSessions',
  'hasDesktop',
  'showWindow',
  'leave',
  'dismissedFailures',
  'watch',
  'nextUpdates',
  'itemPage',
  'wholeItem',
  'waitForRest',
  'stop',
  'findAgent',
  'untrustedFiles',
  'inspectSpecs',
  'latestPlan',
  'stopPlanning',
  'listBatches',
  'listOverlaps',
  'stopWork',
  'importHistory',
  'finishIndexing',
])

const USER_ONLY = 'Refused: this comes from an agent’s own process, and only the user can do it.'

/** Work that a call gives to an agent. */
interface Work {
  agent: string
  account?: string
  mode: Mode
  /** As the client named it. */
  folder: string
}

/** What an agent's own processes may ask of the host: never more than the agent could do itself. */
export interface AgentLimits {
  /** The sessions whose agents this client descends from. For the user's own clients there are none. */
  sessionsBehind(peer: Peer): Promise<string[]>
  check(behind: string[], name: HostOperation, input: unknown): Promise<Result<void>>
}

export function createAgentLimits({
  sessions,
  catalog,
  paths,
}: Pick<Services, 'sessions' | 'catalog' | 'paths'>): AgentLimits {
  function viewOf(id: string): SessionView | undefined {
    const session = sessions.get(id)
    return session.ok ? session.value.view() : undefined
  }

  const inNewSession = ({ agent, account, folder, mode = 'ask' }: InputOf<'createSession'>): Work => ({
    agent,
    account,
    folder,
    mode,
  })

  // `startBatch` is not among these: a run trusts the repository, lets each spec name its agent, and merges.
  const gives: { [Name in HostOperation]?: (input: InputOf<Name>) => Work | Work[] | undefined } = {
    createSession: inNewSession,
    // Only the user can take in code from the forge.
    createWorktreeSession: (input) => (input.pullRequest ? undefined : inNewSession(input)),
    startAttempts: ({ agents, folder, mode }) => agents.map((own) => inNewSession({ ...own, folder, mode })),
    planSpecs: ({ agent, folder }) => ({ agent, folder, mode: 'plan' }),
    sendPrompt({ session }) {
      const target = viewOf(session)
      // A worktree counts as the folder that it was made from.
      return (
        target && {
          ...target,
          account: undefined,
          folder: target.branch === null ? target.folder : target.project.folder,
        }
      )
    },
  }

  async function checkWork(work: Work, own: SessionView | undefined): Promise<Result<void>> {
    // A shell, a terminal agent and a plain command take their input past the policy.
    if (!own || !catalog.adapterOf(work.agent)?.conversational) return fail(USER_ONLY, 'forbidden')
    if (NARROWEST_FIRST.indexOf(work.mode) > NARROWEST_FIRST.indexOf(own.mode)) {
      return fail(
        `Refused: an agent in ${own.mode} mode cannot give work to a session in ${work.mode} mode.`,
        'forbidden',
      )
    }
    if (work.account !== undefined && work.account !== own.account)
      return fail('Refused: only the user can choose another account.', 'forbidden')
    if (own.mode === 'auto') return ok()
    // The other modes let a session read or edit only its own folder unasked.
    const folder = await findFolder(work.folder, paths.home)
    if (!folder.ok) return folder
    if (isWithin(own.folder, folder.value)) return ok()
    return fail(
      `Refused: an agent in ${own.mode} mode cannot give work to a session outside its own folder.`,
      'forbidden',
    )
  }

  return {
    async sessionsBehind({ process: client }) {
      if (!client) return []
      const named = new Set([...(await agentSessionsAbove(client.pid)), client.agentSession ?? ''])
      // A session of another data folder is no agent of this host.
      return [...named].filter((id) => sessions.get(id).ok)
    },

    async check(behind, name, input) {
      if (behind.length === 0 || HARMLESS.has(name)) return ok()
      const findWork = gives[name]
      const work: Work | Work[] | undefined = findWork && Reflect.apply(findWork, undefined, [input])
      if (!work) return fail(USER_ONLY, 'forbidden')
      const checks = await Promise.all(behind.flatMap((id) => [work].flat().map((each) => checkWork(each, viewOf(id)))))
      return checks.find((check) => !check.ok) ?? ok()
    },
  }
}
