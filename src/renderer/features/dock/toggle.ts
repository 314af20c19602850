import { getDefaultStore } from 'jotai'
import { handoffOf } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import { dockOf } from '../../state/docks.ts'
import { agentOfAtom } from '../../state/sessions.ts'
import { shownTabAtom } from '../handoff/actions.ts'
import { openTerminal } from './actions.tsx'
import { focusComposer, layoutsAtom, showInDock, shownTerminal } from './layout.ts'

const store = getDefaultStore()

const focus = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus()

function enterDock(session: SessionView): void {
  const shown = shownTerminal(dockOf(session.workspace).terminals, store.get(layoutsAtom)[session.id])
  if (shown) showInDock(session, shown.id, { focus: true })
  else void openTerminal(session)
}

/** Goes into a session's terminal, or out of it: Tab cannot, since it belongs to the shell. */
export function toggleTerminal(session: SessionView): void {
  const inside = document.activeElement?.closest('.terminal-view')
  const isOnlyTerminal = store.get(agentOfAtom)(session.agent, session.id).terminal
  const isHandedOver = handoffOf(session) !== undefined

  if (!inside) {
    if (isHandedOver) store.set(shownTabAtom, session, 'terminal')
    if (isHandedOver || isOnlyTerminal) focus(`[id="pane-${session.id}"] .session-view .terminal-view textarea`)
    else enterDock(session)
    return
  }
  if (isHandedOver && !inside.closest('.terminal-dock')) store.set(shownTabAtom, session, 'transcript')
  else focusComposer(session.id)
}
