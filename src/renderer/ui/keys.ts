const IS_MAC = navigator.userAgent.includes('Macintosh')

export const MOD = IS_MAC ? '⌘' : 'Ctrl'

export function hasMod(event: KeyboardEvent): boolean {
  return (IS_MAC ? event.metaKey : event.ctrlKey) && !event.altKey && !event.shiftKey
}

/** The key belongs to an input method. Some send the Enter that confirms their text after composing has ended. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229
}
