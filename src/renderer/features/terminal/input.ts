import type { Terminal } from '@xterm/xterm'
import { messageOf } from '#core/result.ts'
import { MAX_INPUT_CHARS } from '#core/terminal.ts'
import { bridge } from '../../state/bridge.ts'
import { commandOf } from '../../state/keys.ts'
import { IS_MAC, isComposing } from '../../ui/keys.ts'
import { attempt, showError } from '../../ui/toast.tsx'
import { actionOf, type KeyAction } from './keys.ts'

/** Takes the keyboard, the mouse and the clipboard to the host's terminal, until `signal` says to stop. */
export function connectInput(terminal: Terminal, id: string, onFind: () => void, signal: AbortSignal): void {
  function send(text: string, binary = false): void {
    if (text.length <= MAX_INPUT_CHARS) void attempt(bridge.writeTerminal({ terminal: id, text, binary }))
    else showError(`A paste can hold ${MAX_INPUT_CHARS / 2 ** 20} MB. Save this as a file, and use the file instead.`)
  }

  /** An escape character could end a bracketed paste early, and have the rest run as if typed. */
  const paste = (text: string) => terminal.paste(text.replaceAll('\x1b', ''))

  async function perform(action: KeyAction): Promise<void> {
    switch (action.type) {
      case 'copy':
        return terminal.hasSelection() ? navigator.clipboard.writeText(terminal.getSelection()) : undefined
      case 'select-all':
        return terminal.selectAll()
      case 'find':
        return onFind()
      case 'send':
        return terminal.input(action.text)
      case 'paste':
        return paste(await navigator.clipboard.readText())
      case 'app':
        return
    }
  }

  // xterm prevents the default of each key that it sends, which keeps it from the app's shortcuts and from the menu.
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.type !== 'keydown') return true
    const command = commandOf(event)
    if (command === 'terminal' || command === 'newTerminal') return false
    const action = isComposing(event) ? undefined : actionOf(event, IS_MAC)
    // A program cannot tell Ctrl+Shift+R from Ctrl+R, so it loses nothing to the app's chords with Shift.
    if (!action) return !(command && (event.ctrlKey || event.metaKey) && event.shiftKey)
    if (action.type !== 'app') event.preventDefault()
    perform(action).catch((error) => showError(`The clipboard could not be used: ${messageOf(error)}`))
    return false
  })
  terminal.onData((text) => send(text))
  terminal.onBinary((text) => send(text, true))
  terminal.element?.addEventListener(
    'paste',
    (event) => {
      event.preventDefault()
      event.stopPropagation()
      paste(event.clipboardData?.getData('text/plain') ?? '')
    },
    { capture: true, signal },
  )
}
