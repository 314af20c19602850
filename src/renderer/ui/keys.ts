import { keyName, spellChord } from '#core/keys.ts'

export const IS_MAC = navigator.userAgent.includes('Macintosh')

export const MOD = IS_MAC ? '⌘' : 'Ctrl'

export function hasMod(event: KeyboardEvent): boolean {
  return (IS_MAC ? event.metaKey : event.ctrlKey) && !event.altKey && !event.shiftKey
}

/** The key belongs to an input method. Some send the Enter that confirms their text after composing has ended. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229
}

export type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey'>

const SIGNS_BY_POSITION: Record<string, string> = {
  Backquote: '`',
  Backslash: '\\',
  BracketLeft: '[',
  BracketRight: ']',
  Comma: ',',
  Equal: '=',
  Minus: '-',
  Period: '.',
  Quote: "'",
  Semicolon: ';',
  Slash: '/',
}

/** The chords that a key press can stand for, as the table of commands spells them, the most exact first. */
export function chordsOf({ key, code, ctrlKey, shiftKey, altKey, metaKey }: KeyPress): string[] {
  const held = { Mod: IS_MAC ? metaKey : ctrlKey, Ctrl: IS_MAC && ctrlKey, Alt: altKey, Shift: shiftKey }
  const labelled = keyName(key)
  const chords = labelled === undefined ? [] : [spellChord(held, labelled)]
  // Many layouts need Shift for a sign such as the slash.
  const isSign = labelled !== undefined && /^[^A-Z]$/.test(labelled)
  if (isSign && shiftKey) chords.push(spellChord({ ...held, Shift: false }, labelled))
  // On a layout without Latin letters or without that sign, a key is known by its position.
  const positional = /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? SIGNS_BY_POSITION[code]
  const isByPosition = labelled === undefined || (isSign && shiftKey) || code === 'Backquote'
  return positional !== undefined && isByPosition ? [...chords, spellChord(held, positional)] : chords
}

export const keyLabel = (keys = ''): string => keys.replace('Mod', MOD).replace(/\+(?=.)/g, ' ')
