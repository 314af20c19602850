import type { Rest } from '#core/contract/contract.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { runTurn } from '../sessions/hosted.ts'
import type { Store } from '../store/store.ts'
import { walkItems } from '../store/walk-items.ts'
import type { Handlers } from './handlers.ts'
import { onSession } from './on-session.ts'
import type { Services } from './services.ts'
import { unlessCancelled } from './unless-cancelled.ts'

interface LastTurn {
  answer: string
  wasStopped: boolean
}

/** Gives nothing if the session has had no turn. */
export async function readLastTurn(store: Store, session: string): Promise<LastTurn | undefined> {
  let wasStopped: boolean | undefined
  for await (const read of walkItems(store, session)) {
    if (!read.ok) throw new Error(read.error)
    const item = read.value
    if (item.kind === 'user') return { answer: '', wasStopped: wasStopped ?? false }
    if (item.kind === 'turn') wasStopped ??= item.outcome === 'interrupted'
    // What a plain command printed is its answer.
    if (item.kind !== 'assistant' && item.kind !== 'stdout') continue
    const whole = await store.read('wholeItem', session, item.id)
    if (!whole.ok) throw new Error(whole.error)
    const answer = whole.value && 'text' in whole.value ? whole.value.text : undefined
    return { answer: answer ?? '', wasStopped: wasStopped ?? false }
  }
  return undefined
}

export function restHandlers({
  sessions,
  store,
  catalog,
  workstreams,
}: Pick<Services, 'sessions' | 'store' | 'catalog' | 'workstreams'>) {
  /** Its first prompt is still in the queue, so something kept the agent from starting. */
  function neverBegan(session: SessionView): Rest {
    const all = workstreams.list().flatMap((batch) => batch.workstreams)
    const error = all.find((workstream) => workstream.session === session.id)?.problem
    return { session, outcome: error ? 'failed' : 'stopped', answer: '', error }
  }

  return {
    waitForRest: onSession(sessions)(async (session, { session: id }, { signal }): Promise<Result<Rest>> => {
      const isConversational = catalog.adapterOf(session.view().agent)?.conversational ?? false
      const end = await unlessCancelled(runTurn(sessions, session, undefined, isConversational), signal)
      if (!end.ok) return end
      if (!sessions.get(id).ok) return fail('The session was deleted.', 'not-found')
      await store.unlessStalled()
      const view = session.view()
      const lastTurn = await readLastTurn(store, id)
      const { answer = '', wasStopped = false } = lastTurn ?? {}
      if (end.value.outcome === 'failed')
        return ok({ session: view, outcome: 'failed', answer, error: end.value.message })
      if (!lastTurn && view.queue.length > 0) return ok(neverBegan(view))
      return ok({ session: view, outcome: wasStopped ? 'stopped' : end.value.outcome, answer })
    }),
  } satisfies Partial<Handlers>
}
