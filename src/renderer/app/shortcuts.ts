import { getDefaultStore } from 'jotai'
import { useEffect } from 'react'
import type { CommandId } from '#core/commands.ts'
import { screenAtom } from '../state/app.ts'
import { onMenuCommand } from '../state/events.ts'
import { commandOf } from '../state/keys.ts'
import { listedSessionsAtom } from '../state/sessions.ts'
import { hasMod, isComposing } from '../ui/keys.ts'
import { currentActions, runCommand } from './commands.ts'

/** A key that is held must not go on to the next request, or from a merge to its clean-up. */
const NEVER_REPEATED = new Set<CommandId>(['allow', 'alwaysAllow', 'deny', 'finish', 'approve'])

const store = getDefaultStore()

function showNth(index: number): void {
  const session = store.get(listedSessionsAtom)[index]
  if (session) store.set(screenAtom, { name: 'session', id: session.id })
}

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  // Windows reports AltGr, which types a character, as Ctrl with Alt.
  const command = event.getModifierState('AltGraph') ? undefined : commandOf(event)
  if (command) return event.repeat && NEVER_REPEATED.has(command) ? undefined : currentActions()[command]
  const isNth = hasMod(event) && /^Digit[1-9]$/.test(event.code)
  return isNth ? () => showNth(Number(event.code.at(-1)) - 1) : undefined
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
