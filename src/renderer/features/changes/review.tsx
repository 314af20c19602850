import { Dialog } from '@base-ui/react/dialog'
import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ChangedFile } from '#core/changes/changes.ts'
import { placeOf, reviewPrompt } from '#core/changes/comments.ts'
import type { Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { promptSent } from '../composer/draft.ts'
import { useComments } from './comments.tsx'
import { FileButton } from './file-button.tsx'
import { FileDiff, type ReadTexts } from './file-diff.tsx'

interface Props {
  session: string
  files: ChangedFile[]
  path: string
  onChoose(path: string): void
  onClose(): void
  /** Must keep its identity between renders. */
  readTexts: ReadTexts
  /** These three serve a diff that is not the session's own list of changes. `children` are more buttons. */
  title?: string
  deliver?(comments: string): Promise<Result<void>>
  children?: ReactNode
}

export function Review({ session, files, path, onChoose, onClose, title = 'Review', children, ...given }: Props) {
  const { readTexts, deliver = (text) => bridge.sendPrompt({ id: crypto.randomUUID(), session, text }) } = given
  const comments = useComments(session)
  const [sending, setSending] = useState(false)
  const file = files.find((each) => each.path === path) ?? files[0]
  const written = comments.list.filter(({ text }) => text.trim() !== '')

  async function send(): Promise<void> {
    setSending(true)
    const sent = await attempt(deliver(reviewPrompt(written)))
    setSending(false)
    if (!sent.ok) return
    comments.remove(...comments.list)
    promptSent.emit()
    onClose()
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="review">
          <div className="review-bar row">
            <Dialog.Title className="ellipsis">{title}</Dialog.Title>
            <span className="grow ellipsis muted small">Press the + beside a line to comment on it.</span>
            <Button look={children ? 'plain' : 'primary'} disabled={written.length === 0 || sending} onClick={send}>
              Send {written.length === 0 ? 'comments' : count(written.length, 'comment')}
            </Button>
            {children}
            <Button look="icon" aria-label="Close the review" onClick={onClose}>
              <X />
            </Button>
          </div>
          <div className="changes-list">
            <ul aria-label="Files to review">
              {files.map((each) => (
                <li key={each.path} className="row">
                  <FileButton file={each} aria-current={each === file} onClick={() => onChoose(each.path)} />
                </li>
              ))}
            </ul>
            {/* All that will be sent, including comments whose lines have since changed. */}
            <ul aria-label="Comments">
              {written.map((comment) => (
                <li key={placeOf(comment) + comment.code} className="comment-summary row small">
                  <div className="grow">
                    <div className="ellipsis muted">{placeOf(comment)}</div>
                    <div className="ellipsis">{comment.text}</div>
                  </div>
                  <Button
                    look="icon"
                    aria-label={`Discard ${placeOf(comment)}`}
                    onClick={() => comments.remove(comment)}
                  >
                    <X />
                  </Button>
                </li>
              ))}
            </ul>
          </div>
          <div className="review-diff">
            {file ? (
              <FileDiff key={file.path} readTexts={readTexts} file={file} comments={comments} />
            ) : (
              <p className="muted">No changes are left to review.</p>
            )}
          </div>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
