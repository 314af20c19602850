import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { TITLE_CHARS } from '#core/session/title.ts'
import { bridge } from '../../state/bridge.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.tsx'
import { titleOf } from './status.ts'

export interface SessionDialogProps {
  session: SessionView
  onClose(): void
}

export function RenameDialog({ session, onClose }: SessionDialogProps) {
  const rename = (form: FormData) =>
    attempt(bridge.renameSession({ session: session.id, title: String(form.get('title')) }))
  return (
    <Dialog title="Rename session" action="Rename" onSubmit={rename} onClose={onClose}>
      <input
        className="input"
        name="title"
        aria-label="Name"
        defaultValue={session.title}
        maxLength={TITLE_CHARS}
        required
        onFocus={(event) => event.target.select()}
      />
    </Dialog>
  )
}

/** Names the commands in the dock that end when a session leaves the sidebar. */
export function EndedCommands({ names }: { names: string[] }) {
  if (names.length === 0) return null
  return <p className="muted">This ends what runs in its terminals: {names.map((name) => `“${name}”`).join(', ')}.</p>
}

export function ArchiveDialog({
  session,
  isAtWork,
  commands,
  onClose,
}: SessionDialogProps & { isAtWork: boolean; commands: string[] }) {
  const archive = () => attempt(bridge.archiveSession({ session: session.id, archived: true }))
  const stopped = session.agent === TERMINAL ? 'all that runs in it' : 'the agent'
  return (
    <Dialog title="Stop and archive?" action="Archive" onSubmit={archive} onClose={onClose}>
      {isAtWork && (
        <p className="muted">
          “{titleOf(session)}” is still at work. Archiving it stops {stopped}.
        </p>
      )}
      <EndedCommands names={commands} />
    </Dialog>
  )
}
