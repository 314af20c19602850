import { failedChecks } from '#core/forge/pull-request.ts'
import { COMMAND, type SessionView, TERMINAL } from '#core/session/session.ts'
import { showOverlay } from '../../state/app.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { MergeRequestDialog } from './merge-request-dialog.tsx'
import { PublishDialog } from './publish-dialog.tsx'
import { takeUp } from './to-composer.ts'

/** The ways from a branch to its merged pull request. Each is missing where it does not apply. */
export interface RequestActions {
  create?(): void
  push?(): void
  merge?(): void
  fixChecks?(): void
  answerReview?(): void
}

/** A checkout is not watched, so there only git can tell, once the dialog is open. */
function hasWorkToPush(session: SessionView, placed: WorkInBatch | undefined): boolean {
  if (!placed) return session.status !== 'working' && session.status !== 'waiting'
  const { state, standing, diff } = placed.work
  if (!standing?.hasRemote || (state !== 'open' && state !== 'published' && state !== 'waiting')) return false
  return session.pullRequest?.state === 'open' ? standing.isUnpushed || standing.uncommitted > 0 : Boolean(diff?.files)
}

export function requestActions(session: SessionView, placed: WorkInBatch | undefined): RequestActions {
  const { pullRequest, agent, archived } = session
  if (archived || agent === COMMAND) return {}
  const publish = hasWorkToPush(session, placed)
    ? () => showOverlay((close) => <PublishDialog session={session.id} placed={placed} onClose={close} />)
    : undefined
  if (pullRequest?.state !== 'open') return { create: publish }

  const actions: RequestActions = { push: publish }
  if (!pullRequest.isDraft && !pullRequest.hasConflicts && pullRequest.methods.length > 0) {
    const dialog = { session: session.id, request: pullRequest, hasNewerWork: Boolean(placed && publish) }
    actions.merge = () => showOverlay((close) => <MergeRequestDialog {...dialog} onClose={close} />)
  }
  if (agent === TERMINAL) return actions
  if (failedChecks(pullRequest).length > 0) actions.fixChecks = () => void takeUp(session, 'checks')
  if (pullRequest.unresolved > 0 || pullRequest.verdict === 'changes-requested')
    actions.answerReview = () => void takeUp(session, 'review')
  return actions
}
