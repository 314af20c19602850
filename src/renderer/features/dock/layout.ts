import { atom, getDefaultStore } from 'jotai'
import type { DockTerminal } from '#core/contract/dock.ts'
import type { SessionView } from '#core/session/session.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { windowAtom } from '../../state/window-atom.ts'
import { shownTabAtom } from '../handoff/actions.ts'

/** How one session shows its workspace's dock. Two panes of a workspace can so show two of its terminals. */
interface DockLayout {
  isOpen?: boolean
  /** The terminal that was chosen last. */
  chosen?: string
}

const store = getDefaultStore()

/** By session. */
export const layoutsAtom = windowAtom<Record<string, DockLayout>>('docks', {})

/** In pixels. A short window starts with less, so that the composer stays whole. */
export const heightAtom = windowAtom('dock-height', Math.min(200, Math.round(innerHeight / 4)))

/** The terminal that takes the focus as soon as it is drawn. */
export const focusWantedAtom = atom<{ session: string; terminal: string } | undefined>(undefined)

export function shownTerminal(terminals: DockTerminal[], layout?: DockLayout): DockTerminal | undefined {
  return terminals.find(({ id }) => id === layout?.chosen) ?? terminals.at(-1)
}

function setLayout(session: string, change: DockLayout): void {
  const layouts = store.get(layoutsAtom)
  const kept = Object.entries(layouts).filter(([id]) => store.get(sessionsAtom).has(id))
  store.set(layoutsAtom, { ...Object.fromEntries(kept), [session]: { ...layouts[session], ...change } })
}

export function showInDock(session: SessionView, terminal: string, { focus }: { focus: boolean }): void {
  // An agent's own interface leaves no room for the dock.
  if (store.get(shownTabAtom)(session) === 'terminal') store.set(shownTabAtom, session, 'transcript')
  setLayout(session.id, { isOpen: true, chosen: terminal })
  if (focus) store.set(focusWantedAtom, { session: session.id, terminal })
}

export function focusComposer(session: string): void {
  const pane = document.getElementById(`pane-${session}`)
  const field = pane?.querySelector<HTMLElement>('.composer textarea')
  const target = field ?? pane?.querySelector<HTMLElement>('.session-menu')
  target?.focus()
}

export function collapseDock(session: string): void {
  setLayout(session, { isOpen: false })
  focusComposer(session)
}
