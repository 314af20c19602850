import { getDefaultStore } from 'jotai'
import { useEffect } from 'react'
import { COMMANDS } from '#core/commands.ts'
import { isTerminalToggle } from '../features/terminal/keys.ts'
import { screenAtom } from '../state/app.ts'
import { onMenuCommand } from '../state/events.ts'
import { listedSessionsAtom } from '../state/sessions.ts'
import { hasMod, isComposing, modChord } from '../ui/keys.ts'
import { currentActions, runCommand } from './commands.ts'

const store = getDefaultStore()

function showNth(index: number): void {
  const session = store.get(listedSessionsAtom)[index]
  if (session) store.set(screenAtom, { name: 'session', id: session.id })
}

/** The keys as `COMMANDS` spells them. */
function chordOf(event: KeyboardEvent): string | undefined {
  if (event.key === 'Escape') return 'Esc'
  return isTerminalToggle(event) ? 'Ctrl+`' : modChord(event)
}

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  if (hasMod(event) && /^Digit[1-9]$/.test(event.code)) return () => showNth(Number(event.code.at(-1)) - 1)
  const pressed = chordOf(event)
  const command = pressed && COMMANDS.find(({ keys }) => keys === pressed)
  return command ? currentActions()[command.id] : undefined
}

/** A key that an inner element has handled, such as a terminal, is not a shortcut. */
function onKeyDown(event: KeyboardEvent): void {
  const inPopup = event.target instanceof Element && event.target.closest('[role=dialog], [role=menu]')
  const action = event.defaultPrevented || inPopup || isComposing(event) ? undefined : actionFor(event)
  if (!action) return
  event.preventDefault()
  action()
}

/** Runs the commands that come from the keyboard and from the native menus. */
export function useShortcuts(): void {
  useEffect(() => onMenuCommand(runCommand), [])
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [])
}
