import { getDefaultStore } from 'jotai'
import type { Actions } from '#core/commands.ts'
import { handoffOf, isAtRest } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import type { ItemId } from '#core/transcript/item.ts'
import { leaveSessionAtom, showBesideAtom, shownSessionAtom, showOverlay } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { hostsAtom } from '../../state/hosts.ts'
import { agentOfAtom, showNewSession } from '../../state/sessions.ts'
import { attempt, showError } from '../../ui/toast.tsx'
import { offerToContinue } from '../accounts/continue-dialog.tsx'
import { takeAttachedFromHost } from '../composer/draft.ts'
import { MoveDialog } from '../hosts/move-dialog.tsx'
import { DeleteDialog } from './delete-dialog.tsx'
import { ArchiveDialog, RenameDialog } from './session-dialogs.tsx'

const store = getDefaultStore()

export async function forkAfter(session: string, turn: ItemId): Promise<void> {
  const forked = await bridge.forkSession({ session, turn })
  if (forked.ok) await takeAttachedFromHost(forked.value.id)
  await showNewSession(Promise.resolve(forked))
}

async function forkAtEnd(session: string): Promise<void> {
  const page = await attempt(bridge.itemPage({ session, parent: null, anchor: 'end' }))
  if (!page.ok) return
  const turn = page.value.rows.findLast(({ kind }) => kind === 'turn')
  if (turn) await forkAfter(session, turn.id)
  else showError('No turn has ended lately. Fork from the end of an earlier one, in the transcript.')
}

async function toggleArchived(session: SessionView): Promise<void> {
  const { id, archived } = session
  if (archived) {
    await attempt(bridge.archiveSession({ session: id, archived: false }))
    return
  }
  const commands = await attempt(bridge.commandsAtStake({ session: id }))
  if (!commands.ok) return
  const isAtWork = !isAtRest(session) || Boolean(handoffOf(session))
  if (!isAtWork && commands.value.length === 0) await attempt(bridge.archiveSession({ session: id, archived: true }))
  else
    showOverlay((close) => (
      <ArchiveDialog session={session} isAtWork={isAtWork} commands={commands.value} onClose={close} />
    ))
}

async function moveToWindow(session: string): Promise<void> {
  const opened = await attempt(bridge.newWindow({ session }))
  if (opened.ok) store.set(leaveSessionAtom, session)
}

/** What can be done to a session, from its menu and from the palette. */
export function sessionActions(session: SessionView): Actions {
  const { id, pinned } = session
  const { conversational, demo } = store.get(agentOfAtom)(session.agent, session.id)
  const canWait = session.status === 'failed' && session.failure?.resetsAt !== undefined
  const canMove = conversational && !session.archived && store.get(hostsAtom).length > 0
  return {
    pin: () => void attempt(bridge.markSession({ session: id, pinned: !pinned })),
    rename: () => showOverlay((close) => <RenameDialog session={session} onClose={close} />),
    fork: conversational ? () => void forkAtEnd(id) : undefined,
    continueWith: conversational && !demo ? () => offerToContinue(session) : undefined,
    waitForReset: canWait ? () => void attempt(bridge.waitForReset({ session: id })) : undefined,
    moveToWindow: () => void moveToWindow(id),
    moveToHost: canMove ? () => showOverlay((close) => <MoveDialog session={session} onClose={close} />) : undefined,
    archive: () => void toggleArchived(session),
    delete: () => showOverlay((close) => <DeleteDialog session={session} onClose={close} />),
  }
}

/** What can be done only to a session that is not the one on the screen. */
export function otherSessionActions({ id, unread }: SessionView): { openBeside?(): void; markUnread?(): void } {
  const shown = store.get(shownSessionAtom)
  if (shown === id) return {}
  return {
    openBeside: shown === null ? undefined : () => store.set(showBesideAtom, id),
    markUnread: () => void attempt(bridge.markSession({ session: id, unread: !unread })),
  }
}
