import { useState } from 'react'
import { useAction } from '../../state/actions.ts'
import { bridge } from '../../state/bridge.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.tsx'

interface Props extends WorkInBatch {
  /** The review shows all that would be merged, and read it after the agent had finished. */
  isOnScreen: boolean
}

/** The buttons that end the review of a workstream that waits for one. */
export function WorkVerdict({ batch: { id: batch, options }, work: { id, can }, isOnScreen }: Props) {
  const [sendingBack, setSendingBack] = useState(false)
  const approve =
    can.includes('approve') && isOnScreen ? () => void attempt(bridge.approveWork({ batch, id })) : undefined
  useAction('approve', approve)
  return (
    <>
      {can.includes('reject') && <Button onClick={() => setSendingBack(true)}>Send back…</Button>}
      {approve && (
        <Button look="primary" onClick={approve}>
          Approve and {options.pullRequests ? 'push' : 'merge'}
        </Button>
      )}
      {sendingBack && (
        <RefusableDialog
          title="What should change?"
          action="Send back"
          onSubmit={(form) => bridge.rejectWork({ batch, id, comment: String(form.get('comment')) })}
          onClose={() => setSendingBack(false)}
        >
          <textarea dir="auto" className="input" name="comment" aria-label="Comment" rows={4} required />
        </RefusableDialog>
      )}
    </>
  )
}
