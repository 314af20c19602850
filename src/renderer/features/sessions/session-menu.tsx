import { Menu } from '@base-ui/react/menu'
import {
  AppWindow,
  Archive,
  ArchiveRestore,
  ArrowRightLeft,
  Columns2,
  Ellipsis,
  GitBranchMinus,
  GitFork,
  GitPullRequest,
  Mail,
  Pencil,
  Pin,
  Server,
  Trash2,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { SessionView } from '#core/session/session.ts'
import { useWorkOf } from '../../state/workstreams.ts'
import { HandoffMenuItem } from '../handoff/handoff-menu-item.tsx'
import { ExportMenuItems } from '../history/export.tsx'
import { requestActions } from '../pull-requests/actions.tsx'
import { RawMenuItem } from '../raw/raw-menu-item.tsx'
import { finishActions } from '../worktrees/finish-actions.tsx'
import { otherSessionActions, sessionActions } from './session-actions.tsx'
import { titleOf } from './status.ts'

/** It is left out where its action does not apply. */
function Item({ action, danger, children }: { action?: () => void; danger?: boolean; children: ReactNode }) {
  if (!action) return null
  return (
    <Menu.Item className={danger ? 'menu-item error' : 'menu-item'} onClick={action}>
      {children}
    </Menu.Item>
  )
}

function Items({ session }: { session: SessionView }) {
  const { pinned, unread, archived } = session
  const placed = useWorkOf(session)
  const actions = sessionActions(session)
  const { openBeside, markUnread } = otherSessionActions(session)
  const { create, push } = requestActions(session, placed)
  return (
    <>
      <Item action={openBeside}>
        <Columns2 /> Open beside
      </Item>
      <Item action={actions.moveToWindow}>
        <AppWindow /> Move to a new window
      </Item>
      <Item action={actions.moveToHost}>
        <Server /> Move to another host…
      </Item>
      <Item action={actions.continueWith}>
        <ArrowRightLeft /> Go on with another agent or account…
      </Item>
      <HandoffMenuItem session={session} />
      <Item action={actions.pin}>
        <Pin /> {pinned ? 'Unpin' : 'Pin'}
      </Item>
      <Item action={markUnread}>
        <Mail /> {unread ? 'Mark as read' : 'Mark as unread'}
      </Item>
      <Item action={actions.rename}>
        <Pencil /> Rename…
      </Item>
      <Item action={actions.fork}>
        <GitFork /> Fork
      </Item>
      <Item action={create ?? push}>
        <GitPullRequest /> {push ? 'Push…' : 'Create pull request…'}
      </Item>
      <RawMenuItem session={session} />
      <ExportMenuItems session={session} />
      <Item action={actions.archive}>
        {archived ? <ArchiveRestore /> : <Archive />} {archived ? 'Restore' : 'Archive'}
      </Item>
      <Item action={placed && finishActions(placed).discard} danger>
        <GitBranchMinus /> Discard the worktree…
      </Item>
      <Item action={actions.delete} danger>
        <Trash2 /> Delete…
      </Item>
    </>
  )
}

interface Props {
  session: SessionView
  /** Opens it at a place on the screen, as a context menu. */
  at?: DOMRect
  onClose?(): void
}

export function SessionMenu({ session, at, onClose }: Props) {
  return (
    <Menu.Root
      key={at ? 'context' : 'button'}
      defaultOpen={at !== undefined}
      onOpenChange={(open) => open || onClose?.()}
    >
      <Menu.Trigger className="button icon session-menu" aria-label={`Actions for ${titleOf(session)}`}>
        <Ellipsis />
      </Menu.Trigger>
      <Menu.Portal role="region" aria-label="Session menu">
        <Menu.Positioner anchor={at && { getBoundingClientRect: () => at }} align={at ? 'start' : 'end'} sideOffset={4}>
          <Menu.Popup className="popup">
            <Items session={session} />
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  )
}
