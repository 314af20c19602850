export type Key = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey'>

export type KeyAction =
  | { type: 'copy' | 'paste' | 'find' | 'select-all' }
  | { type: 'send'; text: string }
  /** One of the app's shortcuts that no shell uses. */
  | { type: 'app' }

const COMMANDS: Record<string, KeyAction> = {
  c: { type: 'copy' },
  v: { type: 'paste' },
  f: { type: 'find' },
  a: { type: 'select-all' },
}

/** What Alt+Enter sends. Agents' own interfaces, zsh and fish take it for a new line; a bare LF would run a command. */
const NEW_LINE = '\x1b\r'
const UNDO = '\x1f'

/** The letter as labelled, or on a layout without Latin letters, by the key's position. */
function letterOf({ key, code }: Key): string {
  return (/^[ -~]$/.test(key) ? key : code.replace(/^Key/, '')).toLowerCase()
}

/** What a key does in a focused terminal. `undefined` leaves it to xterm, and so to the program. */
export function actionOf(key: Key, mac: boolean): KeyAction | undefined {
  const { ctrlKey, shiftKey, metaKey } = key
  if (key.altKey) return undefined
  if (key.key === 'Enter' && shiftKey && !ctrlKey && !metaKey) return { type: 'send', text: NEW_LINE }
  if (key.key === '/' && ctrlKey && !metaKey) return { type: 'send', text: UNDO }
  if (mac ? !metaKey || ctrlKey : !ctrlKey || metaKey) return undefined
  if (!shiftKey && /^Digit[1-9]$/.test(key.code)) return { type: 'app' }
  return shiftKey === mac ? undefined : COMMANDS[letterOf(key)]
}
