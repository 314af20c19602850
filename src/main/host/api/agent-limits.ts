import type { HostOperation, InputOf } from '#core/contract/contract.ts'
import type { Mode } from '#core/policy/request.ts'
import { fail, ok, type Result } from '#core/result.ts'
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
  mode: Mode
}

/** What an agent's own processes may ask of the host: never more than the agent could do itself. */
export interface AgentLimits {
  /** The sessions whose agents this client descends from. For the user's own clients there are none. */
  sessionsBehind(peer: Peer): Promise<string[]>
  check(behind: string[], name: HostOperation, input: unknown): Result<void>
}

export function createAgentLimits({ sessions, catalog }: Pick<Services, 'sessions' | 'catalog'>): AgentLimits {
  function workOf(id: string): Work | undefined {
    const session = sessions.get(id)
    return session.ok ? session.value.view() : undefined
  }

  const inNewSession = ({ agent, mode = 'ask' }: { agent: string; mode?: Mode }): Work => ({ agent, mode })
  const gives: { [Name in HostOperation]?: (input: InputOf<Name>) => Work | undefined } = {
    createSession: inNewSession,
    createWorktreeSession: inNewSession,
    startBatch: inNewSession,
    planSpecs: ({ agent }) => ({ agent, mode: 'plan' }),
    sendPrompt: ({ session }) => workOf(session),
  }

  function checkWork(work: Work, own: Mode): Result<void> {
    // A shell, a terminal agent and a plain command take their input past the policy.
    if (!catalog.adapterOf(work.agent)?.conversational) return fail(USER_ONLY, 'forbidden')
    if (NARROWEST_FIRST.indexOf(work.mode) <= NARROWEST_FIRST.indexOf(own)) return ok()
    return fail(`Refused: an agent in ${own} mode cannot give work to a session in ${work.mode} mode.`, 'forbidden')
  }

  return {
    async sessionsBehind({ process: client }) {
      if (!client) return []
      const named = new Set([...(await agentSessionsAbove(client.pid)), client.agentSession ?? ''])
      // A session of another data folder is no agent of this host.
      return [...named].filter((id) => sessions.get(id).ok)
    },

    check(behind, name, input) {
      if (behind.length === 0 || HARMLESS.has(name)) return ok()
      const findWork = gives[name]
      const work: Work | undefined = findWork && Reflect.apply(findWork, undefined, [input])
      if (!work) return fail(USER_ONLY, 'forbidden')
      const checks = behind.map((id) => checkWork(work, workOf(id)?.mode ?? 'plan'))
      return checks.find((check) => !check.ok) ?? ok()
    },
  }
}
