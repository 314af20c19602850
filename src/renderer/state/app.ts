import { atom, getDefaultStore, useAtomValue } from 'jotai'
import type { ReactElement } from 'react'
import type { AppState } from '#core/contract/contract.ts'
import { windowAtom } from './window-atom.ts'

export type Startup = { state: 'loading' | 'ready' } | { state: 'waiting' | 'failed'; message: string }

export const startupAtom = atom<Startup>({ state: 'loading' })

/** Set before anything but the start-up screen is drawn. */
export const bootedAppAtom = atom<AppState | null>(null)

export const appAtom = atom((get) => {
  const app = get(bootedAppAtom)
  if (!app) throw new Error('The app has not booted.')
  return app
})

export type SettingsPage =
  'general' | 'agents' | 'accounts' | 'hosts' | 'permissions' | 'builder' | 'import' | 'storage'

export type Screen =
  | { name: 'inbox' | 'board' | 'addons' | 'workstreams' | 'search' | 'usage' }
  | { name: 'start'; project?: string }
  | { name: 'project'; folder: string }
  | { name: 'settings'; page?: SettingsPage; host?: string }
  | { name: 'attempts'; group: string }
  | { name: 'session'; id: string }

interface Layout {
  screen: Screen
  /** The sessions of the window's one or two panes, left to right. They are kept while another screen is shown. */
  panes: string[]
  /** The two sessions that were shown last, the newest first. */
  recent: string[]
}

const layoutAtom = atom<Layout>({ screen: { name: 'start' }, panes: [], recent: [] })

/** A session that is in no pane takes the place of the one that was shown last. */
function withScreen({ panes, recent }: Layout, screen: Screen): Layout {
  if (screen.name !== 'session') return { screen, panes, recent }
  const { id } = screen
  const replaced = Math.max(0, panes.indexOf(recent[0] ?? ''))
  return {
    screen,
    panes: panes.includes(id) ? panes : panes.toSpliced(replaced, 1, id),
    recent: [...new Set([id, ...recent])].slice(0, 2),
  }
}

export const screenAtom = atom(
  (get) => get(layoutAtom).screen,
  (get, set, screen: Screen) => set(layoutAtom, withScreen(get(layoutAtom), screen)),
)

/** Shows a session in a second pane, beside the current one. */
export const showBesideAtom = atom(null, (get, set, id: string) => {
  const layout = get(layoutAtom)
  const [current = id] = layout.recent
  const pair = layout.panes.indexOf(current) === 1 ? [id, current] : [current, id]
  set(layoutAtom, withScreen({ ...layout, panes: [...new Set(pair)] }, { name: 'session', id }))
})

/** Takes a session off the screen. The other pane, or else the start screen, takes its place. */
export const leaveSessionAtom = atom(null, (get, set, id: string) => {
  const { screen, ...before } = get(layoutAtom)
  const panes = before.panes.filter((other) => other !== id)
  const recent = before.recent.filter((other) => other !== id)
  const [other] = panes
  const next: Screen = other === undefined ? { name: 'start' } : { name: 'session', id: other }
  const wasShown = screen.name === 'session' && screen.id === id
  set(layoutAtom, withScreen({ screen, panes, recent }, wasShown ? next : screen))
})

const NO_SESSIONS: string[] = []

/** The sessions on the screen, left to right. */
export const visibleSessionsAtom = atom((get) => {
  const { screen, panes } = get(layoutAtom)
  return screen.name === 'session' ? panes : NO_SESSIONS
})

/** The session that was shown before this screen. */
export const previousSessionAtom = atom((get) => get(layoutAtom).recent.find((id) => id !== get(shownSessionAtom)))

/** Of two sessions on the screen, the one that was used last. */
export const shownSessionAtom = atom((get) => {
  const screen = get(screenAtom)
  return screen.name === 'session' ? screen.id : null
})

/** What lies over the screen: the palette or the list of shortcuts. */
export const overlayAtom = atom<ReactElement | null>(null)

const roomy = matchMedia('(width >= 640px)')

const sidebarWantedAtom = windowAtom('sidebar-open', true)

/** In a narrow or zoomed window the sidebar gives way, until the user asks for it. */
const crampedAtom = atom(!roomy.matches)
crampedAtom.onMount = (set) => {
  const follow = () => set(!roomy.matches)
  roomy.addEventListener('change', follow)
  return () => roomy.removeEventListener('change', follow)
}

export const sidebarOpenAtom = atom(
  (get) => !get(crampedAtom) && get(sidebarWantedAtom),
  (_, set, open: boolean) => {
    if (roomy.matches || open) set(sidebarWantedAtom, open)
    set(crampedAtom, !roomy.matches && !open)
  },
)

/** Shows a dialog over the window. `draw` is given the function that closes it. */
export function showOverlay(draw: (close: () => void) => ReactElement): void {
  const store = getDefaultStore()
  const overlay = draw(() => {
    if (store.get(overlayAtom) === overlay) store.set(overlayAtom, null)
  })
  store.set(overlayAtom, overlay)
}

/** The name of a region of a session's screen. A screen reader must be able to tell those of two panes apart. */
export function usePaneName(session: string, name: string): string {
  return useAtomValue(visibleSessionsAtom)[1] === session ? `${name}, right pane` : name
}
