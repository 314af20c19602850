import { useAtomValue } from 'jotai'
import { useState } from 'react'
import { reviewPrompt } from '#core/changes/comments.ts'
import { count } from '#core/text.ts'
import { useAction } from '../../state/actions.ts'
import { bridge } from '../../state/bridge.ts'
import { type WorkInBatch, workOfSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { promptSent } from '../composer/draft.ts'
import { WorkVerdict } from '../workstreams/work-verdict.tsx'
import { useComments } from './comments.tsx'
import type { Commit } from './commit-dialog.tsx'
import { AskForReview } from './opinion.tsx'
import { reportReviewed } from './reviewed.ts'
import type { ListedChanges } from './use-changes.ts'

/** A workstream that waits for its review is sent back with the comments, so that it is reviewed again afterwards. */
function deliver(session: string, placed: WorkInBatch | undefined, text: string) {
  if (!placed?.work.can.includes('reject')) return bridge.sendPrompt({ id: crypto.randomUUID(), session, text })
  return bridge.rejectWork({ batch: placed.batch.id, id: placed.work.id, comment: text })
}

interface SendProps {
  session: string
  placed: WorkInBatch | undefined
  /** It stands beside another review, which has the keys. */
  isAside?: boolean
}

export function SendButton({ session, placed, isAside }: SendProps) {
  const comments = useComments(session)
  const [sending, setSending] = useState(false)
  const written = comments.list.filter(({ text }) => text.trim() !== '')

  async function send(): Promise<void> {
    setSending(true)
    const sent = await attempt(deliver(session, placed, reviewPrompt(written)))
    setSending(false)
    if (!sent.ok) return
    comments.remove(...comments.list)
    promptSent.emit(session)
    reportReviewed(session)
  }

  useAction('sendComments', written.length > 0 && !sending && !isAside ? () => void send() : undefined)
  if (written.length === 0) return null
  return (
    <Button className="send-comments" disabled={sending} onClick={send}>
      Send {count(written.length, 'comment')}
    </Button>
  )
}

function CommitButton({
  changes: { files, readOnlyIn, unticked },
  commit,
}: {
  changes: ListedChanges
  commit: Commit
}) {
  const { length: uncommitted } = files.filter((file) => file.uncommitted)
  if (commit.isBusy) return <Button disabled>Committing…</Button>
  if (readOnlyIn || files.length === 0) {
    // In a checkout, other people's files are no reason for a button under an empty review.
    const isOffered = commit.open && (readOnlyIn || unticked)
    return isOffered ? <Button onClick={commit.open}>Commit…</Button> : null
  }
  if (uncommitted > 0) return <Button onClick={commit.open}>Commit {count(uncommitted, 'file')}…</Button>
  return (
    <>
      <span className="muted small">All of this is committed</span>
      {commit.open && <Button onClick={commit.open}>Commit others…</Button>}
    </>
  )
}

interface Props {
  session: string
  changes: ListedChanges
  commit: Commit
}

/** The ways to end a review: send the comments, commit, or give a workstream its verdict. */
export function ReviewFooter({ session, changes, commit }: Props) {
  const placed = useAtomValue(workOfSessionAtom).get(session)
  const awaitsVerdict = placed?.work.can.includes('approve') === true
  const isOnScreen = changes.scope === 'branch' && !changes.hasFailed && changes.workState === placed?.work.state
  return (
    <div className="review-footer row wrap">
      <SendButton session={session} placed={placed} />
      {changes.total > 0 && <AskForReview session={session} scope={changes.scope} />}
      {awaitsVerdict ? (
        <WorkVerdict {...placed} isOnScreen={isOnScreen} />
      ) : (
        <CommitButton changes={changes} commit={commit} />
      )}
    </div>
  )
}
