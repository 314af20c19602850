import { atom } from 'jotai'
import type { AppState } from '#core/ipc/contract.ts'

export type Startup = { state: 'loading' | 'ready' } | { state: 'waiting' | 'failed'; message: string }

export const startupAtom = atom<Startup>({ state: 'loading' })

/** Set before anything but the start-up screen is drawn. */
export const bootedAppAtom = atom<AppState | null>(null)

export const appAtom = atom((get) => {
  const app = get(bootedAppAtom)
  if (!app) throw new Error('The app has not booted.')
  return app
})

export type Screen = { name: 'start' | 'inbox' | 'addons' | 'settings' } | { name: 'session'; id: string }

export const screenAtom = atom<Screen>({ name: 'start' })

export const shownSessionAtom = atom((get) => {
  const screen = get(screenAtom)
  return screen.name === 'session' ? screen.id : null
})

const roomy = matchMedia('(width >= 640px)')

/** In a narrow or zoomed window it gives way, until the user asks for it. */
export const sidebarOpenAtom = atom(roomy.matches)
sidebarOpenAtom.onMount = (set) => {
  const follow = () => set(roomy.matches)
  roomy.addEventListener('change', follow)
  return () => roomy.removeEventListener('change', follow)
}
