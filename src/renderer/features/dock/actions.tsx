import { getDefaultStore } from 'jotai'
import type { Actions } from '#core/commands.ts'
import type { DockTerminal } from '#core/contract/dock.ts'
import type { SessionView } from '#core/session/session.ts'
import { showOverlay } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { dockOf } from '../../state/docks.ts'
import { attempt } from '../../ui/toast.tsx'
import { announcePalette } from '../terminal/announce-palette.ts'
import { collapseDock, focusComposer, layoutsAtom, showInDock, shownTerminal } from './layout.ts'
import { RunCommandDialog } from './run-command-dialog.tsx'

export const isLive = ({ state }: DockTerminal): boolean => state.type === 'starting' || state.type === 'running'

export async function openTerminal(session: SessionView): Promise<void> {
  void announcePalette()
  const opened = await attempt(bridge.openTerminal({ session: session.id }))
  if (opened.ok) showInDock(session, opened.value, { focus: true })
}

/** Starts the project's run command, or asks for one. The focus stays where it is. */
export async function run(session: SessionView): Promise<void> {
  void announcePalette()
  const started = await attempt(bridge.startRun({ session: session.id }))
  if (!started.ok) return
  if (started.value !== null) return showInDock(session, started.value, { focus: false })
  showOverlay((close) => <RunCommandDialog project={session.project} onSaved={() => run(session)} onClose={close} />)
}

function closeTerminal(session: SessionView, terminal: string): void {
  const next = dockOf(session.workspace).terminals.findLast(({ id }) => id !== terminal)
  const { isOpen, chosen } = getDefaultStore().get(layoutsAtom)[session.id] ?? {}
  if (!next) focusComposer(session.id)
  else if (isOpen && chosen === terminal) showInDock(session, next.id, { focus: true })
  void attempt(bridge.closeTerminal({ terminal }))
}

const stopping = (terminal: DockTerminal | undefined) =>
  terminal && isLive(terminal) ? () => void attempt(bridge.stopTerminal({ terminal: terminal.id })) : undefined

/** What can be done in a session's dock, by its buttons and from the palette. */
export function dockActions(session: SessionView): Actions {
  const { terminals } = dockOf(session.workspace)
  const layout = getDefaultStore().get(layoutsAtom)[session.id]
  const shown = shownTerminal(terminals, layout)
  const always = { newTerminal: () => void openTerminal(session), run: () => void run(session) }
  if (!shown) return always
  return {
    ...always,
    stopRun: stopping(terminals.find(({ kind }) => kind === 'run')),
    stopTerminal: stopping(shown),
    restartTerminal:
      shown.kind === 'command' ? undefined : () => void attempt(bridge.restartTerminal({ terminal: shown.id })),
    closeTerminal: () => closeTerminal(session, shown.id),
    dock: () => (layout?.isOpen ? collapseDock(session.id) : showInDock(session, shown.id, { focus: true })),
  }
}
