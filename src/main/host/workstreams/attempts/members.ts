import type { Attempt } from '#core/session/attempt.ts'
import type { Workstream } from '#core/workstreams/batch.ts'
import type { Sessions } from '../../sessions/sessions.ts'
import type { BatchRunner } from '../batch-runner.ts'
import type { Batches } from '../batches.ts'

/** An attempt is a single session, and so a batch of one workstream. */
export interface AttemptWork {
  runner: BatchRunner
  workstream: Workstream
}

export function workOf(batches: Batches, session: string): AttemptWork | undefined {
  const batch = batches.records().find(({ workstreams }) => workstreams[0]?.session === session)
  const runner = batch && batches.get(batch.id)
  const workstream = batch?.workstreams[0]
  return runner && workstream && { runner, workstream }
}

/** Does nothing to a session that is gone. */
export function updateAttempt(sessions: Sessions, id: string, changes: Partial<Attempt>): void {
  const session = sessions.get(id)
  if (!session.ok) return
  const { attempt } = session.value.record()
  if (attempt) session.value.update({ attempt: { ...attempt, ...changes } })
}
