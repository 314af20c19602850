import { showOverlay } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { attempt, showError, showSuccess } from '../../ui/toast.tsx'
import { updateWork } from '../pull-requests/update.tsx'
import { describeCleanup } from '../workstreams/cleanup.tsx'
import { DiscardDialog } from './discard-dialog.tsx'
import { MergeDialog } from './merge-dialog.tsx'
import { refuseCleanup } from './unsaved-edits.tsx'

/** The ways from a worktree to its end. Each is missing where it does not apply. */
export interface FinishActions {
  update?(): void
  merge?(): void
  cleanUp?(): void
  discard?(): void
}

/** The bar or the card goes with its worktree, so what is worth saying is said in a toast. */
async function cleanUp({ batch }: WorkInBatch): Promise<void> {
  const refusal = refuseCleanup(batch)
  if (refusal) return showError(refusal)
  const done = await attempt(bridge.cleanUpBatch({ batch: batch.id }))
  if (!done.ok) return
  const { removed, kept } = done.value
  if (kept.length > 0) showError(describeCleanup(done.value, batch))
  else if (removed.some(({ ignoredFiles }) => ignoredFiles)) showSuccess(describeCleanup(done.value, batch))
}

export function finishActions(placed: WorkInBatch): FinishActions {
  const { batch, work } = placed
  const { can, state, diff, standing, worktree, pullRequest } = work
  const actions: FinishActions = {}
  const hasNothing = state === 'open' && !diff?.files
  if (can.includes('update') && (standing?.behind || pullRequest?.state === 'open'))
    actions.update = () => void attempt(updateWork(placed))
  if (can.includes('merge') && !hasNothing && pullRequest?.state !== 'open' && !batch.options.pullRequests)
    actions.merge = () => showOverlay((close) => <MergeDialog {...placed} onClose={close} />)
  if (state === 'merged' && worktree !== undefined) actions.cleanUp = () => void cleanUp(placed)
  if (can.includes('discard'))
    actions.discard = () => showOverlay((close) => <DiscardDialog {...placed} onClose={close} />)
  return actions
}
