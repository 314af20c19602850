import { addAbortListener } from 'node:events'
import type { WorkstreamEvent } from '#core/workstreams/batch.ts'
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

/** Gives false if the user has put the workstream back to work meanwhile. */
async function waitForReset(step: Step, resetsAt: number): Promise<boolean> {
  const over = Promise.withResolvers<boolean>()
  const setAlarm = createAlarm(() => over.resolve(true))
  const stop = addAbortListener(step.signal, () => over.resolve(false))
  const unsubscribe = step.sessions.onChange(({ id, status }) => {
    if (id === step.workstream().session && status === 'working') over.resolve(false)
  })
  step.say(WAITS_FOR_LIMIT)
  setAlarm(timeToResume(resetsAt))
  const hasReset = await over.promise
  setAlarm(undefined)
  unsubscribe()
  stop[Symbol.dispose]()
  step.signal.throwIfAborted()
  return hasReset
}

/** Tries a merge, and tries it again after each limit that it reaches. */
export async function acrossLimits(step: Step, merge: () => Promise<WorkstreamEvent>): Promise<WorkstreamEvent> {
  try {
    return await merge()
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error
    return (await waitForReset(step, error.resetsAt)) ? acrossLimits(step, merge) : { type: 'told' }
  }
}
