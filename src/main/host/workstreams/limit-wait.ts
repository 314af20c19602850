import { addAbortListener } from 'node:events'
import { WAITS_FOR_LIMIT } from '#core/workstreams/present.ts'
import { createAlarm, timeToResume } from '../sessions/reset-wait.ts'
import type { Step } from './step.ts'

/** Ends a try at a merge, so that others can merge while this one waits. */
export class LimitReached extends Error {
  readonly resetsAt: number

  constructor(resetsAt: number) {
    super('The conflict agent is at its usage limit.')
    this.resetsAt = resetsAt
  }
}

async function waitForReset(step: Step, resetsAt: number): Promise<void> {
  const over = Promise.withResolvers<void>()
  const setAlarm = createAlarm(over.resolve)
  const listener = addAbortListener(step.signal, () => over.resolve())
  step.say(WAITS_FOR_LIMIT)
  setAlarm(timeToResume(resetsAt))
  await over.promise
  setAlarm(undefined)
  listener[Symbol.dispose]()
  step.signal.throwIfAborted()
}

/** Does some work, and does it again after each limit that it reaches. */
export async function acrossLimits<T>(step: Step, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error
    await waitForReset(step, error.resetsAt)
    return acrossLimits(step, work)
  }
}
