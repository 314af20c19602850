import { getDefaultStore } from 'jotai'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { tabsAtom } from '../sessions/tab.ts'

const focus = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus()

/** Goes into a session's terminal, or out of it: Tab cannot, since it belongs to the shell. */
export function toggleTerminal({ id, agent }: SessionView): void {
  const inside = document.activeElement?.closest('.terminal-view')
  if (agent !== TERMINAL) getDefaultStore().set(tabsAtom, id, inside ? 'transcript' : 'terminal')
  if (!inside) focus('.terminal-view textarea')
  else if (agent === TERMINAL) focus('.session-header .session-menu')
}
