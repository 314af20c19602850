import type { Found } from '#core/forge/pull-request.ts'
import { count } from '#core/text.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { reveal } from '../../ui/reveal.tsx'
import { SampleList } from '../worktrees/sample-list.tsx'

/** Enough to judge by. The count says if there are more. */
const LISTED_FILES = 20

type FoundRequest = Extract<Found, { kind: 'pull-request' }>

export interface StrangerProps {
  action: string
  request: FoundRequest
  untrusted: NonNullable<FoundRequest['untrusted']>
  onAgree(consent: { setup: boolean }): void
  onClose(): void
}

export function StrangerDialog({ action, request, untrusted: { files, setup }, onAgree, onClose }: StrangerProps) {
  return (
    <Dialog
      title={`Do you trust ${request.author}’s branch?`}
      action={action}
      danger={files.length > 0}
      onSubmit={(form) => onAgree({ setup: form.has('setup') })}
      onClose={onClose}
    >
      <p className="muted">
        #{request.number} comes from a fork, so its code is a stranger’s.{' '}
        {files.length > 0
          ? 'These files of it configure agents, and can make one run programs with your rights as soon as it starts.'
          : 'It has no files that configure an agent.'}{' '}
        Your own git hooks run on it when you commit or push.
      </p>
      <SampleList
        heading={count(files.length, 'file')}
        sample={{ first: files.slice(0, LISTED_FILES), total: files.length }}
        mono
      />
      {setup !== '' && (
        <label className="dialog-option">
          <input type="checkbox" name="setup" />
          <span>
            Also run the set-up command, <code>{reveal(setup)}</code>, on its code
          </span>
        </label>
      )}
    </Dialog>
  )
}
