export const ARTIFACT_OPEN = '<boltArtifact'
export const ARTIFACT_CLOSE = '</boltArtifact>'
export const ACTION_OPEN = '<boltAction'
export const ACTION_CLOSE = '</boltAction>'
export const QUICK_OPEN = '<bolt-quick-actions>'
export const QUICK_CLOSE = '</bolt-quick-actions>'

export const STRUCTURE = [ACTION_CLOSE, ACTION_OPEN, ARTIFACT_CLOSE, ARTIFACT_OPEN] as const

/** A whole tag, or the start of one that takes attributes. */
export type Marker = (typeof STRUCTURE)[number] | typeof QUICK_OPEN | typeof QUICK_CLOSE

const AFTER_NAME = /[\s/>]/

/** The next marker. Without one, `at` is where the text ends, or where its end may be the start of a marker. */
export function findMarker(text: string, from: number, markers: readonly Marker[]): { at: number; marker?: Marker } {
  for (let at = text.indexOf('<', from); at !== -1; at = text.indexOf('<', at + 1)) {
    const name = text[at + 1] === '/' ? at + 2 : at + 1
    if (name < text.length && text[name] !== 'b') continue
    for (const marker of markers) {
      const end = at + marker.length
      const whole = marker.endsWith('>')
      if (whole ? end > text.length : end >= text.length) {
        if (marker.startsWith(text.slice(at))) return { at }
      } else if (text.startsWith(marker, at) && (whole || AFTER_NAME.test(text.charAt(end)))) return { at, marker }
    }
  }
  return { at: text.length }
}
