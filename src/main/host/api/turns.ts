import { BoundedMap } from '#core/bounded-map.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { turnControlsOf } from '../sessions/session.ts'
import { NOBODY } from '../workstreams/command.ts'
import { checkPrompt } from './check-prompt.ts'
import type { Handlers } from './handlers.ts'
import { onStoredConversation, onStoredSession } from './on-session.ts'
import type { Services } from './services.ts'

/** A client repeats a call within moments, long before this many others have come. */
const REMEMBERED_IDS = 10_000

const promptKey = (session: string, id: string) => `prompt ${session} ${id}`

/** Starting, steering and stopping a session's turns, and answering its requests. */
export function turnHandlers({ sessions, store, workstreams }: Pick<Services, 'sessions' | 'store' | 'workstreams'>) {
  const on = onStoredSession(sessions, store)
  const inConversation = onStoredConversation(sessions, store)
  const taken = new BoundedMap<string, true>(REMEMBERED_IDS)
  // A prompt may be sent again to the next host. An answer cannot, since no request outlives its host.
  const loading = store.read('recentPromptIds', REMEMBERED_IDS).then((stored) => {
    for (const { session, id } of stored.ok ? stored.value : []) taken.set(promptKey(session, id), true)
  })

  /** A client drops its copy of a prompt when it is answered, so a kill after that must not lose it. */
  async function whenStored(): Promise<Result<void>> {
    await store.unlessStalled()
    return ok()
  }

  /** The batch has to follow its workstream's turn, or the work would never be checked and merged. */
  function retryWorkstreamOf(session: string): Promise<Result<void>> | undefined {
    for (const batch of workstreams.list().filter(({ specsFolder }) => specsFolder)) {
      const workstream = batch.workstreams.find((each) => each.session === session && each.can.includes('retry'))
      if (workstream) return workstreams.retry(batch.id, workstream.id)
    }
    return undefined
  }

  return {
    unqueuePrompt: inConversation((session, { prompt }) => session.unqueue(prompt)),
    steerPrompt: inConversation((session, { prompt }) => session.steer(prompt)),
    stopTask: inConversation((session, { task }) => session.stopTask(task)),
    releaseQueue: on((session) => ok(session.wake())),
    stop: on((session) => ok(turnControlsOf(session)?.stop())),
    refuse: on((session, { approval }) => ok(turnControlsOf(session)?.refuse(approval, NOBODY))),

    sendPrompt: on(async (session, { id, session: sessionId, text, images }) => {
      await loading
      const key = promptKey(sessionId, id)
      if (taken.has(key)) return whenStored()
      const problem = store.problem()
      if (problem) return fail(problem)
      if (text.trim() === '' && !images?.length) return fail('Write a message first.')
      const checked = checkPrompt(text, images)
      if (!checked.ok) return checked
      taken.set(key, true)
      // One commit takes both.
      void store.write({ op: 'prompt-id', session: sessionId, id })
      session.submit(text, images)
      return whenStored()
    }),

    answer: on((session, { id, approval, reply }) => {
      const key = `answer ${approval} ${id}`
      if (taken.has(key)) return ok()
      const controls = turnControlsOf(session)
      if (!controls) return fail('A terminal has no requests to answer.', 'not-found')
      const answered = controls.answer(approval, reply)
      if (answered.ok) taken.set(key, true)
      return answered
    }),

    retry: on(async (session) => {
      const { id, failure } = session.view()
      const retried = failure?.kind === 'interrupted' ? retryWorkstreamOf(id) : undefined
      if (retried) return retried
      await session.retry()
      return ok()
    }),
  } satisfies Partial<Handlers>
}
