import { Menu } from '@base-ui/react/menu'
import { Archive, ArchiveRestore, Ellipsis, Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { handoffOf, isAtRest } from '#core/session/handoff.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.tsx'
import { HandoffMenuItem } from '../handoff/handoff-menu-item.tsx'
import { ExportMenuItems } from '../history/export.tsx'
import { titleOf } from './status.ts'

type Question = 'rename' | 'archive' | 'delete'

function Ask({ question, session, onClose }: { question: Question; session: SessionView; onClose(): void }) {
  const { id } = session
  const terminal = session.agent === TERMINAL
  switch (question) {
    case 'rename': {
      const rename = (form: FormData) =>
        attempt(bridge.renameSession({ session: id, title: String(form.get('title')) }))
      return (
        <Dialog title="Rename session" action="Rename" onSubmit={rename} onClose={onClose}>
          <input
            className="input"
            name="title"
            aria-label="Name"
            defaultValue={session.title}
            maxLength={100}
            required
            onFocus={(event) => event.target.select()}
          />
        </Dialog>
      )
    }
    case 'archive':
      return (
        <Dialog
          title="Stop and archive?"
          action="Archive"
          onSubmit={() => attempt(bridge.archiveSession({ session: id, archived: true }))}
          onClose={onClose}
        >
          <p className="muted">
            “{titleOf(session)}” is still at work. Archiving it stops {terminal ? 'all that runs in it' : 'the agent'}.
          </p>
        </Dialog>
      )
    case 'delete':
      return (
        <Dialog
          title="Delete this session?"
          action="Delete"
          danger
          onSubmit={() => attempt(bridge.deleteSession({ session: id }))}
          onClose={onClose}
        >
          <p className="muted">
            {terminal
              ? `“${titleOf(session)}” is closed, and all that runs in it is ended. Your files stay.`
              : `The transcript of “${titleOf(session)}” is removed for good. Your files, and the agent’s own history, stay.`}
          </p>
        </Dialog>
      )
  }
}

export function SessionMenu({ session }: { session: SessionView }) {
  const [question, setQuestion] = useState<Question>()
  const { id, archived } = session
  const toggleArchived = () =>
    archived || (isAtRest(session) && !handoffOf(session))
      ? attempt(bridge.archiveSession({ session: id, archived: !archived }))
      : setQuestion('archive')

  return (
    <>
      <Menu.Root>
        <Menu.Trigger className="button icon session-menu" aria-label={`Actions for ${titleOf(session)}`}>
          <Ellipsis />
        </Menu.Trigger>
        <Menu.Portal role="region" aria-label="Session menu">
          <Menu.Positioner align="end" sideOffset={4}>
            <Menu.Popup className="popup">
              <HandoffMenuItem session={session} />
              <Menu.Item className="menu-item" onClick={() => setQuestion('rename')}>
                <Pencil /> Rename…
              </Menu.Item>
              <ExportMenuItems session={session} />
              <Menu.Item className="menu-item" onClick={toggleArchived}>
                {archived ? <ArchiveRestore /> : <Archive />} {archived ? 'Restore' : 'Archive'}
              </Menu.Item>
              <Menu.Item className="menu-item error" onClick={() => setQuestion('delete')}>
                <Trash2 /> Delete…
              </Menu.Item>
            </Menu.Popup>
          </Menu.Positioner>
        </Menu.Portal>
      </Menu.Root>
      {question && <Ask question={question} session={session} onClose={() => setQuestion(undefined)} />}
    </>
  )
}
