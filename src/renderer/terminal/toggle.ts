import { getDefaultStore } from 'jotai'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { appAtom } from '../app/atoms.ts'
import { shownTabAtom } from '../handoff/actions.ts'

const focus = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus()

/** Goes into a session's terminal, or out of it: Tab cannot, since it belongs to the shell. */
export function toggleTerminal(session: SessionView): void {
  const { agent } = session
  const inside = document.activeElement?.closest('.terminal-view')
  const alone =
    agent === TERMINAL ||
    getDefaultStore()
      .get(appAtom)
      .agents.some((each) => each.id === agent && each.terminal)
  if (!alone) getDefaultStore().set(shownTabAtom, session, inside ? 'transcript' : 'terminal')
  if (!inside) focus('.terminal-view textarea')
  else if (alone) focus('.session-header .session-menu')
}
