import { startDeadline } from '#adapters/deadline.ts'
import type { HostedSession, SessionHost, TurnEnd } from '#adapters/runs/host.ts'
import { fail, ok } from '#core/result.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { Worker } from '../agents/accounts/accounts.ts'
import type { Catalog } from '../agents/catalog.ts'
import { conversationOf, type Session, turnControlsOf } from './session.ts'
import { newSessionId, type Sessions } from './sessions.ts'

/** When background work ends, the turn that reports it starts a moment later. */
const REPORT_GRACE_MS = 1500
/** A server that an agent leaves running would otherwise keep its run open for ever. */
const BACKGROUND_DEADLINE_MS = 15 * 60_000

const NO_PLANS = 'This is a read-only call, so there is nothing to approve. Give your answer now.'

/** Resolves when a session has nothing more to do. With no prompt, it follows what is under way. */
export function runTurn(
  sessions: Sessions,
  session: Session,
  prompt: string | undefined,
  conversational: boolean,
  backgroundMs = BACKGROUND_DEADLINE_MS,
): Promise<TurnEnd> {
  const { id } = session.view()
  if (!sessions.get(id).ok) return Promise.resolve({ outcome: 'stopped' })
  const { promise, resolve } = Promise.withResolvers<TurnEnd>()
  let stopped = false
  let grace = 0
  let callOff: (() => void) | undefined

  function endAfter(ms: number, end: TurnEnd): void {
    if (ms > 0) {
      callOff = startDeadline(ms, () => resolve(end))
      return
    }
    const timer = setTimeout(resolve, 0, end)
    callOff = () => clearTimeout(timer)
  }

  function look(): void {
    callOff?.()
    const { status, failure } = session.view()
    const end: TurnEnd = { outcome: stopped ? 'stopped' : 'completed' }
    if (status === 'failed' && failure) resolve({ outcome: 'failed', message: failure.message })
    else if (status === 'paused' && stopped) resolve(end)
    else if (status === 'idle') endAfter(stopped ? 0 : grace, end)
    else if (status === 'background' && (conversational || stopped)) {
      grace = REPORT_GRACE_MS
      endAfter(stopped ? 0 : backgroundMs, end)
    }
  }

  const subscriptions = [
    sessions.onChange((view) => view.id === id && look()),
    sessions.onRemove((removed) => removed === id && resolve({ outcome: 'stopped' })),
    turnControlsOf(session)?.onStop(() => {
      stopped = true
    }),
  ]
  if (prompt === undefined) look()
  else session.submit(prompt)
  return promise.finally(() => {
    callOff?.()
    for (const unsubscribe of subscriptions) unsubscribe?.()
  })
}

/**
 * Lets an adapter's runner and single calls run as ordinary sessions: each in a new one, or all in `only`. A new one has
 * the account of `worker` if it has that agent, and else the project's.
 */
export function createSessionHost(
  sessions: Sessions,
  catalog: Catalog,
  home: string,
  only?: string,
  worker?: Worker,
): SessionHost {
  return {
    async open({ agent, folder, title, mode, model = null, outputSchema, env }) {
      const definition = catalog.require(agent)
      if (!definition.ok) return definition
      if (catalog.isTerminal(agent)) return fail(`“${agent}” runs in a terminal, so only a person can use it.`)
      const found = await findFolder(folder, home)
      if (!found.ok) return found
      const id = only ?? newSessionId()
      const known = sessions.get(id)
      const account =
        known.ok || worker?.agent === agent ? ok(worker?.account) : sessions.chooseAccount(agent, found.value)
      if (!account.ok) return account
      const seed = { id, agent, account: account.value, folder: found.value, title, mode, model }
      const stored = known.ok ? known.value : sessions.adopt(seed)
      const conversation = conversationOf(stored)
      if (!conversation.ok) return conversation
      const session = conversation.value
      session.setLaunchOptions({ outputSchema, env })

      // Approving a plan would take a read-only call out of plan mode.
      const unsubscribe = sessions.onChange((view) => {
        const plan = view.id === id && outputSchema && view.approvals.find(({ subject }) => subject.kind === 'plan')
        if (plan) session.refuse(plan.id, { verdict: 'deny', reason: NO_PLANS })
      })

      return ok<HostedSession>({
        id,
        run: (prompt) => runTurn(sessions, session, prompt, definition.value.conversational),
        onEvent: session.onEvent,
        stop: session.stop,
        close() {
          unsubscribe()
          session.setLaunchOptions({})
          return session.close('idle')
        },
      })
    },
  }
}
