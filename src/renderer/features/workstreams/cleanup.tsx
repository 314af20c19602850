import { useState } from 'react'
import { count } from '#core/text.ts'
import type { BatchView, CleanupReport } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt, showError } from '../../ui/toast.tsx'
import { refuseCleanup } from '../worktrees/unsaved-edits.tsx'

export function describeCleanup({ removed, kept }: CleanupReport, { workstreams }: BatchView): string {
  const titleOf = (id: string) => workstreams.find((work) => work.id === id)?.title ?? id
  const reasons = kept.map(({ id, reason }) => `Kept “${titleOf(id)}”: ${reason}`)
  const moved = removed.flatMap(({ id, ignoredFiles }) =>
    ignoredFiles ? `The ignored files of “${titleOf(id)}” are in ${ignoredFiles}.` : [],
  )
  return [`Removed ${count(removed.length, 'worktree')}.`, ...moved, ...reasons].join('\n')
}

/** The button, while there is something to remove, and what the last cleanup did. */
export function useCleanup(batch: BatchView, onStart: () => void) {
  const [report, setReport] = useState<CleanupReport>()
  async function cleanUp(): Promise<void> {
    const refusal = refuseCleanup(batch)
    if (refusal) return showError(refusal)
    onStart()
    const done = await attempt(bridge.cleanUpBatch({ batch: batch.id }))
    if (!done.ok) return
    setReport(done.value)
  }
  const due = batch.workstreams.some(({ state, worktree }) => state === 'merged' && worktree !== undefined)
  return {
    button: due && (
      <Button title="Removes the worktrees that are merged and clean" onClick={cleanUp}>
        Clean up
      </Button>
    ),
    report: (
      <p className="cleanup-report muted small" role="status">
        {report && describeCleanup(report, batch)}
      </p>
    ),
  }
}
