import { getDefaultStore } from 'jotai'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { appAtom } from '../../state/app.ts'
import { shownTabAtom } from '../handoff/actions.ts'

const focus = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus()

/** Goes into a session's terminal, or out of it: Tab cannot, since it belongs to the shell. */
export function toggleTerminal(session: SessionView): void {
  const inside = document.activeElement?.closest('.terminal-view')
  // A workbench command's terminal is in no tab, so the toggle can leave it but never enter it.
  if (inside?.closest('.command-pane')) {
    focus('.command-bar button')
    return
  }

  const store = getDefaultStore()
  const agent = store.get(appAtom).agents.find(({ id }) => id === session.agent)
  const hasTabs = session.agent !== TERMINAL && !agent?.terminal
  if (hasTabs) store.set(shownTabAtom, session, inside ? 'transcript' : 'terminal')
  if (!inside) focus('.session-view .terminal-view textarea')
  else if (!hasTabs) focus('.session-header .session-menu')
}
