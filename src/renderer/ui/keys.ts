export const IS_MAC = navigator.userAgent.includes('Macintosh')

export const MOD = IS_MAC ? '⌘' : 'Ctrl'

export function hasMod(event: KeyboardEvent): boolean {
  return (IS_MAC ? event.metaKey : event.ctrlKey) && !event.altKey && !event.shiftKey
}

/** The key belongs to an input method. Some send the Enter that confirms their text after composing has ended. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229
}

/** Mod with a key, as the table of commands spells it. */
export function modChord(event: KeyboardEvent): string | undefined {
  const { key, code, altKey, shiftKey } = event
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || altKey) return undefined
  // Many layouts need Shift for a slash.
  const shift = shiftKey && key !== '/' ? 'Shift+' : ''
  // On a layout without Latin letters, a letter is known by the key's position.
  return `Mod+${shift}${/^[ -~]$/.test(key) ? key.toUpperCase() : code.replace(/^Key/, '')}`
}

export const keyLabel = (keys = ''): string => keys.replace('Mod', MOD).replaceAll('+', ' ')
