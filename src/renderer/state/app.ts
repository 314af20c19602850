import { atom } from 'jotai'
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

export type SettingsPage = 'general' | 'agents' | 'permissions' | 'builder' | 'import' | 'storage'

export type Screen =
  | { name: 'start' | 'inbox' | 'addons' | 'workstreams' | 'search' }
  | { name: 'settings'; page?: SettingsPage }
  | { name: 'session'; id: string }

export const screenAtom = atom<Screen>({ name: 'start' })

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
