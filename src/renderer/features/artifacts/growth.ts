/** Far more than arrives between two frames. */
const RECENT_CHARS = 16_000

interface Text {
  text?: string
}

/** `line` is shared by the versions of one text that differ only by appending. */
const growths = new WeakMap<Text, { line: object; recent: string }>()

/** Notes that `after` is `before` with `added` at its end. */
export function noteGrowth(before: Text, after: Text, added: string): void {
  const known = growths.get(before) ?? { line: {}, recent: '' }
  growths.set(before, known)
  growths.set(after, { line: known.line, recent: (known.recent + added).slice(-RECENT_CHARS) })
}

/**
 * What `after` adds to `before`, or `undefined` if it is another text. Any look into a string that was built with `+`
 * copies all of it, so a growth that was noted is answered without one.
 */
export function addedText(before: Text, after: Text): string | undefined {
  const was = before.text ?? ''
  const now = after.text ?? ''
  const growth = growths.get(after)
  const chars = now.length - was.length
  if (growth && growth.line === growths.get(before)?.line && chars >= 0 && chars <= growth.recent.length) {
    return growth.recent.slice(growth.recent.length - chars)
  }
  return now.startsWith(was) ? now.slice(was.length) : undefined
}
