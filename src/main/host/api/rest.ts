import type { Anchor, Page, Rest } from '#core/contract/contract.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Item } from '#core/transcript/item.ts'
import { runTurn } from '../sessions/hosted.ts'
import type { Store } from '../store/store.ts'
import type { Handlers } from './handlers.ts'
import { onSession } from './on-session.ts'
import type { Services } from './services.ts'
import { unlessCancelled } from './unless-cancelled.ts'

interface LastTurn {
  answer: string
  wasStopped: boolean
}

async function* newestFirst(store: Store, session: string): AsyncGenerator<Item> {
  let anchor: Anchor<string> = 'end'
  for (;;) {
    const page: Result<Page<Item>> = await store.read('itemPage', session, null, anchor, false)
    if (!page.ok) throw new Error(page.error)
    const { rows, hasOlder }: Page<Item> = page.value
    yield* rows.toReversed()
    if (!hasOlder || !rows[0]) return
    anchor = { before: rows[0].id }
  }
}

async function readLastTurn(store: Store, session: string): Promise<LastTurn> {
  let wasStopped: boolean | undefined
  for await (const item of newestFirst(store, session)) {
    if (item.kind === 'user') break
    if (item.kind === 'turn') wasStopped ??= item.outcome === 'interrupted'
    // What a plain command printed is its answer.
    if (item.kind !== 'assistant' && item.kind !== 'stdout') continue
    const whole = await store.read('wholeItem', session, item.id, false)
    if (!whole.ok) throw new Error(whole.error)
    const answer = whole.value && 'text' in whole.value ? whole.value.text : undefined
    return { answer: answer ?? '', wasStopped: wasStopped ?? false }
  }
  return { answer: '', wasStopped: wasStopped ?? false }
}

export function restHandlers({ sessions, store, catalog }: Pick<Services, 'sessions' | 'store' | 'catalog'>) {
  return {
    waitForRest: onSession(sessions)(async (session, { session: id }, { signal }): Promise<Result<Rest>> => {
      const isConversational = catalog.adapterOf(session.view().agent)?.conversational ?? false
      const end = await unlessCancelled(runTurn(sessions, session, undefined, isConversational), signal)
      if (!end.ok) return end
      if (!sessions.get(id).ok) return fail('The session was deleted.', 'not-found')
      await store.unlessStalled()
      const { answer, wasStopped } = await readLastTurn(store, id)
      const outcome = end.value.outcome === 'completed' && wasStopped ? 'stopped' : end.value.outcome
      return ok({ session: session.view(), outcome, answer })
    }),
  } satisfies Partial<Handlers>
}
