import { randomUUID } from 'node:crypto'
import { fail, ok, type Result } from '#core/result.ts'
import { continuationOf, type Failure } from '#core/session/failure.ts'
import type { SessionEvent } from '#core/session/machine.ts'
import type { Catalog } from '../agents/catalog.ts'
import type { Store } from '../store/store.ts'
import type { Forks } from './forks.ts'
import { createAlarm, timeToResume } from './reset-wait.ts'
import type { SessionData } from './session-data.ts'

export interface RecoveryNeeds {
  store: Store
  catalog: Pick<Catalog, 'adapterOf'>
  forks: Forks
  /** Whether a session waits for a limit's reset without being asked to. */
  waitsAtLimits(session: string): boolean
}

/** The ways on from a failure: at once, or when a limit resets. */
export interface Recovery {
  /** Tries again what failed: the start, or the last prompt. A lost conversation goes on as a fresh one. */
  retry(): Promise<void>
  waitForReset(): Result<void>
  /** Adds to a failure when its limit ends, and whether the session waits for that. */
  withReset(failure: Failure): Failure
  /** Is told of each change of state. */
  follow(): void
}

export function createRecovery(
  data: SessionData,
  { store, catalog, forks, waitsAtLimits }: RecoveryNeeds,
  dispatch: (event: SessionEvent) => void,
): Recovery {
  const { id: session } = data.record()
  const setAlarm = createAlarm(() => void retry())
  /** The turn that is under way comes after a wait, so another limit is waited for too. */
  let hasWaited = false

  async function retry(): Promise<void> {
    const { failure } = data.state()
    const resend = failure?.unanswered && catalog.adapterOf(data.record().agent)?.conversational
    const prompt = resend ? await store.read('lastPrompt', session) : undefined
    // A message that joins the queue of a wait changes its failure too, but not the time.
    const isSameWait = failure?.resumesAt !== undefined && failure.resumesAt === data.state().failure?.resumesAt
    if ((data.state().failure !== failure && !isSameWait) || data.state().quitting) return
    if (failure?.kind === 'context-lost') {
      data.update({ nativeId: null })
      await forks.endBorrowing(session)
    }
    hasWaited = isSameWait
    const last = prompt?.ok ? prompt.value : undefined
    if (!last) return dispatch({ type: failure?.kind === 'rate-limit' ? 'resumed' : 'woken' })
    const wasCutShort = failure?.kind === 'interrupted' || failure?.resetsAt !== undefined
    const text = wasCutShort ? continuationOf(last.text) : last.text
    dispatch({ type: 'resumed', prompt: { id: randomUUID(), text, images: last.images } })
  }

  setAlarm(data.state().failure?.resumesAt)

  return {
    retry,

    waitForReset() {
      const resetsAt = data.state().failure?.resetsAt
      if (resetsAt === undefined) return fail('This session is at no limit whose end is known.')
      dispatch({ type: 'wait-requested', until: resetsAt > Date.now() ? timeToResume(resetsAt) : Date.now() })
      return ok()
    },

    withReset(failure) {
      const resetsAt = failure.kind === 'rate-limit' ? data.view().live?.limitResetsAt : undefined
      if (resetsAt === undefined) return failure
      const waits = hasWaited || data.state().failure?.resumesAt !== undefined || waitsAtLimits(session)
      return { ...failure, resetsAt, resumesAt: waits ? timeToResume(resetsAt) : undefined }
    },

    follow() {
      const { failure, queue, turn, quitting } = data.state()
      if (turn === 'none' && queue.every(({ held }) => held)) hasWaited = false
      setAlarm(quitting || data.isDiscarded() ? undefined : failure?.resumesAt)
    },
  }
}
