import { diffArrays } from 'diff'

/** A small edit is compared in a few milliseconds. Past this many, the usual line end goes on every line. */
const MAX_EDITS = 1000

export const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n')

/** An edited text with the original's line ends. Lines that were kept keep their own, and new ones get the usual one. */
export function withLineEndsOf(original: string, edited: string): string {
  const ends = original.match(/\r?\n/g) ?? []
  const { length: withReturn } = ends.filter((end) => end === '\r\n')
  const usual = withReturn * 2 > ends.length ? '\r\n' : '\n'
  const lines = edited.split('\n')
  const isMixed = withReturn > 0 && withReturn < ends.length
  const parts = isMixed
    ? diffArrays(withLineFeeds(original).split('\n'), lines, { maxEditLength: MAX_EDITS })
    : undefined
  if (!parts) return lines.join(usual)

  const pieces: string[] = []
  let at = 0
  for (const { added, removed, value } of parts) {
    if (removed) at += value.length
    else for (const line of value) pieces.push(line, added ? usual : (ends[at++] ?? usual))
  }
  // What follows the last line feed has no line end.
  return pieces.slice(0, -1).join('')
}
