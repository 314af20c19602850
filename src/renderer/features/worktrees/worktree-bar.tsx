import './worktrees.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { GitBranch } from 'lucide-react'
import { useRef } from 'react'
import type { SessionView } from '#core/session/session.ts'
import { nameFiles } from '#core/worktrees/overlap.ts'
import { useAction } from '../../state/actions.ts'
import { shownSessionAtom, usePaneName } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useKeys } from '../../state/keys.ts'
import { showBatchAtom, useWorkOf, type WorkInBatch } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { attempt } from '../../ui/toast.tsx'
import { RequestBar } from '../pull-requests/request-bar.tsx'
import { WorkActions } from '../workstreams/actions.tsx'
import { Problem } from '../workstreams/problem.tsx'
import { describeWork } from '../workstreams/status.ts'
import { finishActions } from './finish-actions.tsx'
import { OverlapWarnings } from './overlap-warnings.tsx'
import { useRefresh } from './use-refresh.ts'

/** How the branch stands to its base, or what is being done to it. */
function describeStanding({ batch: { base }, work: { state, step, standing, diff } }: WorkInBatch): string {
  if (state === 'merged') return step === 'Merged' ? `Merged into ${base}` : step
  if (state !== 'open' && state !== 'published' && state !== 'working') return step
  const { ahead = 0, behind = 0 } = standing ?? {}
  if (behind > 0) return ahead > 0 ? `${ahead} ahead, ${behind} behind ${base}` : `${behind} behind ${base}`
  if (ahead > 0) return `${ahead} ahead of ${base}`
  return diff?.files || state === 'working' ? `From ${base}` : `Same as ${base}`
}

function Bar({ session, ...placed }: WorkInBatch & { session: SessionView }) {
  const { batch, work } = placed
  const bar = useRef<HTMLElement>(null)
  const showBatch = useSetAtom(showBatchAtom)
  const name = usePaneName(session.id, 'Worktree')
  const finishKeys = useKeys('finish')
  const { update, cleanUp } = finishActions(placed)
  const { unticked = [] } = work
  const canRetry = useAtomValue(shownSessionAtom) === session.id && work.can.includes('retry')
  useAction('retry', canRetry ? () => void attempt(bridge.retryWork({ batch: batch.id, id: work.id })) : undefined)
  useRefresh(batch.id, session.id, `${work.state} ${session.status} ${session.reviewed}`)
  return (
    <section ref={bar} className="worktree-bar stack" aria-label={name} tabIndex={-1}>
      <Problem work={work} />
      <div className="work-foot row small">
        <GitBranch className="muted" />
        <span className="work-branch ellipsis mono">{work.branch}</span>
        <span className="visually-hidden" role="status">
          {describeWork(work).words}
        </span>
        <span className="ellipsis muted" title={describeStanding(placed)}>
          {describeStanding(placed)}
        </span>
        {/* Far from Merge, so that it does not appear under the pointer that pressed that. */}
        {cleanUp && (
          <button type="button" className="link-button" title={`Removes the worktree. ${finishKeys}`} onClick={cleanUp}>
            Clean up
          </button>
        )}
        {update && (
          <button
            type="button"
            className="link-button"
            title={`Merges ${batch.base}, and whatever others have pushed, into this branch`}
            onClick={update}
          >
            Update
          </button>
        )}
        <span className="work-size">{work.diff && work.diff.files > 0 && <LineCounts {...work.diff} />}</span>
        <WorkActions batch={batch} work={work} home={bar} />
        {batch.specsFolder !== undefined && <Button onClick={() => showBatch(batch.id)}>All specs</Button>}
      </div>
      {unticked.length > 0 && (
        <p className="muted small">
          Left out of the merge until you commit {unticked.length === 1 ? 'it' : 'them'}:{' '}
          {nameFiles({ files: unticked, total: unticked.length })}.
        </p>
      )}
    </section>
  )
}

/** Above the composer: who else changes this session's files, and the way from its worktree to the base branch. */
export function WorktreeBar({ session }: { session: SessionView }) {
  const placed = useWorkOf(session)
  return (
    <>
      <OverlapWarnings among={[session.id]} />
      {session.pullRequest && <RequestBar session={session} request={session.pullRequest} />}
      {placed && <Bar session={session} {...placed} />}
    </>
  )
}
