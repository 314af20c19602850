import { useCallback, useEffect, useState } from 'react'
import type { Result } from '#core/result.ts'
import type { WorkstreamDiff } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.tsx'
import type { ReadTexts } from '../changes/file-diff.tsx'
import { Review } from '../changes/review.tsx'

/** All that a workstream would merge. While it waits for a review, the verdict is given here. */
export function WorkReview({ batch: { id: batch }, work, onClose }: WorkInBatch & { onClose(): void }) {
  const { id, session = '', state, can } = work
  const [read, setRead] = useState<WorkstreamDiff & { state: string }>()
  const [path, setPath] = useState('')
  const [sendingBack, setSendingBack] = useState(false)
  const readTexts = useCallback<ReadTexts>((file) => bridge.workTexts({ batch, id, path: file }), [batch, id])

  const size = JSON.stringify(work.diff)
  useEffect(() => {
    let wanted = true
    void attempt(bridge.workDiff({ batch, id })).then((diff) => {
      if (wanted && diff.ok) setRead({ ...diff.value, state })
      else if (wanted) onClose()
    })
    return () => {
      wanted = false
    }
  }, [batch, id, state, size])

  if (!read) return null
  const reject = (comment: string) => bridge.rejectWork({ batch, id, comment })
  function closeIfTaken(verdict: Result<void>): Result<void> {
    if (verdict.ok) onClose()
    return verdict
  }
  const partial = read.total > read.files.length ? ` (the first ${read.files.length} of ${read.total} files)` : ''

  return (
    <Review
      session={session}
      title={work.title + partial}
      files={read.files}
      path={path}
      readTexts={readTexts}
      deliver={can.includes('reject') ? reject : undefined}
      onChoose={setPath}
      onClose={onClose}
    >
      {can.includes('reject') && <Button onClick={() => setSendingBack(true)}>Send back…</Button>}
      {/* Only what is on screen can be approved, never a diff that was read while the agent still worked. */}
      {can.includes('approve') && read.state === state && (
        <Button look="primary" onClick={() => attempt(bridge.approveWork({ batch, id })).then(closeIfTaken)}>
          Approve and merge
        </Button>
      )}
      {sendingBack && (
        <RefusableDialog
          title="What should change?"
          action="Send back"
          onSubmit={(form) => reject(String(form.get('comment'))).then(closeIfTaken)}
          onClose={() => setSendingBack(false)}
        >
          <textarea dir="auto" className="input" name="comment" aria-label="Comment" rows={4} required />
        </RefusableDialog>
      )}
    </Review>
  )
}
