import { getDefaultStore } from 'jotai'
import { useEffect } from 'react'
import { bridge } from '../bridge.ts'
import { listedSessionsAtom, sessionsAtom } from '../sessions/atoms.ts'
import { isTerminalToggle } from '../terminal/keys.ts'
import { toggleTerminal } from '../terminal/toggle.ts'
import { hasMod, isComposing } from '../ui/keys.ts'
import { attempt } from '../ui/toast.tsx'
import { screenAtom, shownSessionAtom, sidebarOpenAtom } from './atoms.ts'

const store = getDefaultStore()

const shownSession = () => store.get(sessionsAtom).get(store.get(shownSessionAtom) ?? '')

function stopTurn(): void {
  const session = shownSession()
  if (session?.status === 'working' || session?.status === 'waiting') void attempt(bridge.stop({ session: session.id }))
}

function showNth(index: number): void {
  const session = store.get(listedSessionsAtom)[index]
  if (session) store.set(screenAtom, { name: 'session', id: session.id })
}

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  if (event.key === 'Escape') return stopTurn
  const session = shownSession()
  if (isTerminalToggle(event)) return session && (() => toggleTerminal(session))
  if (!hasMod(event)) return undefined
  if (/^Digit[1-9]$/.test(event.code)) return () => showNth(Number(event.code.at(-1)) - 1)
  switch (event.key.toLowerCase()) {
    case 'n':
      return () => store.set(screenAtom, { name: 'start' })
    case ',':
      return () => store.set(screenAtom, { name: 'settings' })
    case 'b':
      return () => store.set(sidebarOpenAtom, (open) => !open)
    default:
      return undefined
  }
}

function onKeyDown(event: KeyboardEvent): void {
  const inPopup = event.target instanceof Element && event.target.closest('[role=dialog], [role=menu]')
  const action = event.defaultPrevented || inPopup || isComposing(event) ? undefined : actionFor(event)
  if (!action) return
  event.preventDefault()
  action()
}

export function useShortcuts(): void {
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [])
}
