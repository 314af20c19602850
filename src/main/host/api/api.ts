import { toReply, validateCall } from '#core/contract/calls.ts'
import { type Activity, hostOperations } from '#core/contract/contract.ts'
import { fail, messageOf, ok, type Reply, type Result } from '#core/result.ts'
import { handoffOf } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import { appLog } from '../../system/diagnostics/app-log.ts'
import { accountHandlers } from './accounts.ts'
import { addonHandlers } from './addons.ts'
import { createAgentLimits } from './agent-limits.ts'
import { appHandlers } from './app.ts'
import { artifactHandlers } from './artifacts.ts'
import { attemptHandlers } from './attempts.ts'
import { builderHandlers } from './builder.ts'
import { changesHandlers } from './changes.ts'
import { type Clients, clientHandlers, disconnect, type Lifetime } from './clients.ts'
import { composerHandlers } from './composer.ts'
import { createConnection, type Peer } from './connection.ts'
import { dockHandlers } from './docks.ts'
import { draftHandlers, type SavedDrafts } from './drafts.ts'
import { fileHandlers } from './files.ts'
import type { Handlers } from './handlers.ts'
import { handoffHandlers } from './handoff.ts'
import { historyHandlers, trackImports } from './history.ts'
import { hostsHandlers } from './hosts.ts'
import { inboxHandlers } from './inbox.ts'
import { moveHandlers } from './moves.ts'
import { opinionHandlers } from './opinions.ts'
import { projectHandlers } from './projects.ts'
import { pullRequestHandlers } from './pull-requests.ts'
import { restHandlers } from './rest.ts'
import { ruleHandlers } from './rules.ts'
import { runHandlers } from './runs.ts'
import { searchHandlers } from './search.ts'
import type { Services } from './services.ts'
import { sessionHandlers } from './sessions.ts'
import { terminalHandlers } from './terminals.ts'
import { topicHandlers } from './topics.ts'
import { transcriptHandlers } from './transcript.ts'
import { trustHandlers } from './trust.ts'
import { turnHandlers } from './turns.ts'
import { workstreamHandlers } from './workstreams.ts'
import { worktreeHandlers } from './worktrees.ts'

const CLOSED = 'Signalbox has closed. Try again.'

/** One client's way into the host. Nothing about a call is trusted yet. */
export interface Endpoint {
  call(name: unknown, input: unknown, signal: AbortSignal): Promise<Reply<unknown>>
  close(): void
}

/** The contract, as a host serves it. */
export interface Api {
  connect(peer: Peer): Reply<Endpoint>
  /** It has neither a client nor work. */
  isIdle(): boolean
  /** Ends every connection, and refuses calls from now on. */
  close(): void
}

function activityOf({ sessions, terminals, docks, workstreams }: Services, clients: Clients): Activity {
  const inTerminal = new Set(terminals.running().map(({ id }) => id))
  const isResting = ({ status, attempt }: SessionView) =>
    (status === 'idle' || status === 'failed') && attempt?.check?.state !== 'running'
  const isAtWork = (view: SessionView) => handoffOf(view) || inTerminal.has(view.id) || !isResting(view)
  return {
    sessions: sessions.list().filter(isAtWork).length,
    terminals: docks.busy().length,
    batches: workstreams.list().filter(({ state, specsFolder }) => specsFolder && state === 'running').length,
    subcommands: [...clients.all].filter(({ peer }) => peer.kind === 'subcommand').length,
    apps: [...clients.all].filter(({ peer }) => peer.kind === 'app').length,
  }
}

export function createApi(services: Services, clients: Clients, lifetime?: Lifetime): Api {
  const limits = createAgentLimits(services)
  const imports = trackImports(services.importer)
  const drafts: SavedDrafts = createSignal()
  const activity = () => activityOf(services, clients)
  let isClosed = false

  const handlers: Handlers = {
    ...accountHandlers(services),
    ...addonHandlers(services),
    ...appHandlers(services),
    ...artifactHandlers(services),
    ...attemptHandlers(services),
    ...builderHandlers(services),
    ...changesHandlers(services),
    ...clientHandlers(clients, activity, lifetime),
    ...composerHandlers(services),
    ...dockHandlers(services),
    ...draftHandlers(services, drafts),
    ...fileHandlers(services),
    ...handoffHandlers(services),
    ...historyHandlers(services, imports),
    ...hostsHandlers(services),
    ...inboxHandlers(services),
    ...moveHandlers(services),
    ...opinionHandlers(services),
    ...projectHandlers(services),
    ...ruleHandlers(services),
    ...pullRequestHandlers(services),
    ...restHandlers(services),
    ...runHandlers(services),
    ...searchHandlers(services),
    ...sessionHandlers(services),
    ...terminalHandlers(services),
    ...topicHandlers(services, imports, drafts),
    ...transcriptHandlers(services),
    ...trustHandlers(services),
    ...turnHandlers(services),
    ...workstreamHandlers(services, clients),
    ...worktreeHandlers(services),
  }

  function openEndpoint(peer: Peer): Endpoint {
    const connection = createConnection(peer)
    let agentSessions: Promise<string[]> | undefined
    clients.all.add(connection)

    async function perform(name: unknown, input: unknown, signal: AbortSignal): Promise<Result<unknown>> {
      const call = validateCall(hostOperations, name, input)
      if (!call.ok) return call
      agentSessions ??= limits.sessionsBehind(peer)
      const allowed = await limits.check(await agentSessions, call.value.name, call.value.input)
      if (!allowed.ok) return allowed
      if (isClosed || !clients.all.has(connection)) return fail(CLOSED, 'disconnected')
      return Reflect.apply(handlers[call.value.name], undefined, [call.value.input, { connection, signal }])
    }

    return {
      async call(name, input, signal) {
        const result = await perform(name, input, signal).catch((error) => {
          appLog.error(`${name} threw`, error)
          return fail(`That did not work: ${messageOf(error)}`, 'internal')
        })
        return toReply(result)
      },

      close: () => disconnect(clients, connection),
    }
  }

  return {
    connect: (peer) => (isClosed ? fail(CLOSED, 'disconnected') : toReply(ok(openEndpoint(peer)))),

    isIdle() {
      if (clients.all.size > 0) return false
      const { sessions, terminals, batches } = activity()
      return sessions + terminals + batches === 0
    },

    close() {
      isClosed = true
      for (const connection of clients.all) disconnect(clients, connection)
    },
  }
}
