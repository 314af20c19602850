import { useState } from 'react'
import type { Rejection } from '#core/forge/pull-request.ts'
import { ok, type Result } from '#core/result.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { SampleList } from '../worktrees/sample-list.tsx'
import { putInComposer } from './to-composer.ts'
import { updateWork } from './update.tsx'

/** Signalbox merges only in its own worktrees, so in a checkout this is the agent's job. */
const PULL_PROMPT = 'The push was rejected, since the remote has commits that this branch lacks. Merge them in.'

interface Props {
  session: string
  placed: WorkInBatch | undefined
  rejection: Rejection
  /** Pushes again with this lease, and goes on from there. */
  onForce(lease: string): Promise<Result<unknown>>
  onClose(): void
}

export function RejectedDialog({ session, placed, rejection, onForce, onClose }: Props) {
  const [isForced, setForced] = useState(false)

  async function update(): Promise<Result<void>> {
    if (placed) return updateWork(placed)
    return ok(await putInComposer(session, PULL_PROMPT))
  }

  return (
    <RefusableDialog
      title="The push was rejected"
      action={isForced ? 'Force push' : 'Update'}
      danger={isForced}
      onSubmit={() => (isForced ? onForce(rejection.lease) : update())}
      onClose={onClose}
    >
      <p className="muted">{rejection.why} Update brings that in, and then you can push again.</p>
      <SampleList heading="Only on the remote" sample={rejection.theirs} />
      <label className="dialog-option">
        <input type="checkbox" checked={isForced} onChange={({ target }) => setForced(target.checked)} />
        Replace the remote’s branch, and lose these commits
      </label>
    </RefusableDialog>
  )
}
