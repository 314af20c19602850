import { fail, ok, type Result } from './result.ts'

/** In the order in which a chord is spelled. `Mod` is Ctrl, or Cmd on macOS. */
const MODIFIERS = ['Mod', 'Ctrl', 'Alt', 'Shift'] as const
type Modifier = (typeof MODIFIERS)[number]

const MODIFIER_NAMES = new Map<string, Modifier>([
  ...['mod', 'cmd', 'command', 'meta', 'cmdorctrl', '⌘'].map((name) => [name, 'Mod'] as const),
  ...['ctrl', 'control'].map((name) => [name, 'Ctrl'] as const),
  ...['alt', 'option', 'opt'].map((name) => [name, 'Alt'] as const),
  ['shift', 'Shift'],
])

const NAMED_KEYS = 'Enter Esc Tab Space Backspace Delete Insert Home End PageUp PageDown Up Down Left Right'.split(' ')

const KEY_NAMES = new Map<string, string>([
  ...NAMED_KEYS.map((name) => [name.toLowerCase(), name] as const),
  ...['Up', 'Down', 'Left', 'Right'].map((name) => [`arrow${name.toLowerCase()}`, name] as const),
  ['escape', 'Esc'],
  ['return', 'Enter'],
  ['del', 'Delete'],
  [' ', 'Space'],
])

const FUNCTION_KEY = /^F([1-9]|1\d|2[0-4])$/i

/** A key as a chord spells it, from its name in a setting or in a keyboard event. */
export function keyName(typed: string): string | undefined {
  if (/^[!-~]$/.test(typed) || FUNCTION_KEY.test(typed)) return typed.toUpperCase()
  return KEY_NAMES.get(typed.toLowerCase())
}

export function spellChord(held: Partial<Record<Modifier, boolean>>, key: string): string {
  return [...MODIFIERS.filter((modifier) => held[modifier]), key].join('+')
}

/** Reads keys as people write them, such as `ctrl+shift+p` or `Cmd P`, and spells them in the one way. */
export function parseChord(typed: string): Result<string> {
  // A sign at the very end is the key itself, as in `Mod+-`.
  const parts = typed.trim().split(/\s*[+-]\s*(?=\S)|\s+/)
  const last = parts.pop() ?? ''
  const key = keyName(last)
  if (key === undefined) return fail(`“${last}” is no key. Write keys as in “Mod+Shift+T”`)
  const held: Partial<Record<Modifier, boolean>> = {}
  for (const part of parts) {
    const modifier = MODIFIER_NAMES.get(part.toLowerCase())
    if (!modifier) return fail(`“${part}” is not Mod, Ctrl, Alt or Shift`)
    held[modifier] = true
  }
  const isFree = held.Mod || held.Ctrl || held.Alt || key === 'Esc' || FUNCTION_KEY.test(key)
  if (!isFree) return fail(`“${typed.trim()}” is needed for typing. Add Mod, Ctrl or Alt`)
  return ok(spellChord(held, key))
}

/** The chord as this system's keyboard makes it. Only macOS has both Mod and Ctrl. */
export function chordOn(chord: string, isMac: boolean): string {
  return isMac ? chord : chord.replace(/^(Mod\+)?Ctrl\+/, 'Mod+')
}
