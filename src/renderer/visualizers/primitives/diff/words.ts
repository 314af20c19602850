import { diffWordsWithSpace } from 'diff'

/** These bound the work for one line, which is done as it is drawn. */
const MAX_LINE_CHARS = 1000
const MAX_EDITS = 40
/** Lines with less than this in common are different lines, and marks all over them would be noise. */
const MIN_SHARED = 0.5

export interface Stretch {
  start: number
  end: number
  changed: boolean
}

/** One side of a changed line, cut into what stayed and what did not. Nothing if the two are not alike. */
export function changedWords(removed: string, added: string, side: '-' | '+'): Stretch[] | undefined {
  const longer = Math.max(removed.length, added.length)
  const parts = longer > MAX_LINE_CHARS ? undefined : diffWordsWithSpace(removed, added, { maxEditLength: MAX_EDITS })
  if (!parts) return undefined
  const shared = parts.reduce((sum, part) => (part.added || part.removed ? sum : sum + part.value.length), 0)
  if (shared < Math.min(removed.length, added.length) * MIN_SHARED) return undefined

  let end = 0
  return parts
    .filter((part) => !(side === '-' ? part.added : part.removed))
    .map((part) => {
      const start = end
      end += part.value.length
      return { start, end, changed: part.added || part.removed }
    })
}
