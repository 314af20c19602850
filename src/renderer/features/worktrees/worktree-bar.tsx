import './worktrees.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { useRef } from 'react'
import { nameFiles } from '#core/worktrees/overlap.ts'
import { showBatchAtom, type WorkInBatch, workOfSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { WorkActions } from '../workstreams/actions.tsx'
import { useCleanup } from '../workstreams/cleanup.tsx'
import { Problem } from '../workstreams/problem.tsx'
import { describeWork } from '../workstreams/status.ts'
import { OverlapWarnings } from './overlap-warnings.tsx'

function Bar({ batch, work }: WorkInBatch) {
  const bar = useRef<HTMLElement>(null)
  const showBatch = useSetAtom(showBatchAtom)
  const cleanup = useCleanup(batch, () => bar.current?.focus())
  const { tone, words } = describeWork(work)
  const { unticked = [] } = work
  return (
    <section ref={bar} className="worktree-bar stack" aria-label="Worktree" tabIndex={-1}>
      <Problem work={work} />
      <div className="work-foot row small">
        <Dot tone={tone} />
        <span className="visually-hidden" role="status">
          {words}
        </span>
        <span className="ellipsis" title={work.step}>
          {work.step}
        </span>
        <span className="ellipsis grow muted">
          {work.state === 'merged' ? 'into' : 'merges into'} {batch.base}
        </span>
        {work.diff && work.diff.files > 0 && <LineCounts {...work.diff} />}
        <WorkActions batch={batch} work={work} home={bar} />
        {batch.specsFolder === undefined ? cleanup.button : <Button onClick={() => showBatch(batch.id)}>Board</Button>}
      </div>
      {unticked.length > 0 && (
        <p className="muted small">
          Left out of the merge until you commit {unticked.length === 1 ? 'it' : 'them'}:{' '}
          {nameFiles({ files: unticked, total: unticked.length })}.
        </p>
      )}
      {cleanup.report}
    </section>
  )
}

/** Above the composer: who else changes this session's files, and the way from its worktree to the base branch. */
export function WorktreeBar({ session }: { session: string }) {
  const placed = useAtomValue(workOfSessionAtom).get(session)
  return (
    <>
      <OverlapWarnings among={[session]} />
      {placed && <Bar {...placed} />}
    </>
  )
}
