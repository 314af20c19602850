import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { WorkstreamAction, WorkstreamView } from '#core/workstreams/view.ts'
import type { BatchRunner } from './batch-runner.ts'
import type { Batches } from './batches.ts'

/** Finds the batch and the workstreams that a client's call is about. */
export interface BatchActions {
  onBatch<T>(id: string, work: (runner: BatchRunner) => Promise<Result<T>>): Promise<Result<T>>
  /** Performs an action on a workstream that can take it now. With no id, on each that can. */
  act(
    action: WorkstreamAction,
    target: [batch: string, id?: string],
    perform: (runner: BatchRunner, ids: string[]) => Promise<void>,
  ): Promise<Result<void>>
}

/** Git's failures become values here. */
export const guarded = <T>(work: () => Promise<Result<T>>): Promise<Result<T>> =>
  work().catch((error) => fail(messageOf(error)))

export function createBatchActions(batches: Batches): BatchActions {
  const onBatch = <T>(id: string, work: (runner: BatchRunner) => Promise<Result<T>>) =>
    guarded(async () => {
      const runner = batches.get(id)
      return runner ? work(runner) : fail('That batch is no longer there.')
    })

  const act: BatchActions['act'] = (action, [batch, id], perform) =>
    onBatch(batch, async (runner) => {
      // A retry also takes up a merge that waits, though the board offers that as a merge.
      const able = ({ can, state }: WorkstreamView) =>
        can.includes(action) || (action === 'retry' && state === 'waiting')
      const { workstreams } = runner.view()
      const ids = workstreams.filter(able).map((each) => each.id)
      if (id !== undefined && !ids.includes(id)) return fail(`There is nothing to ${action} in that workstream now.`)
      return ok(await perform(runner, id === undefined ? ids : [id]))
    })

  return { onBatch, act }
}
