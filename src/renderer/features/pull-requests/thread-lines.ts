import type { Thread } from '#core/forge/pull-request.ts'
import type { DiffLine } from '../../visualizers/primitives/diff/lines.ts'

/** Where a thread, or anything like one, was written. */
export type Written = Pick<Thread, 'side' | 'line' | 'code'>

/** The file may have changed since a thread was written, so it stands at the nearest line that still has its text. */
export function lineOfThread({ side, line, code }: Written, shown: DiffLine[]): DiffLine | undefined {
  if (line === undefined || code === undefined) return undefined
  const distanceOf = (each: DiffLine) => Math.abs((each[side] ?? Number.POSITIVE_INFINITY) - line)
  const alike = shown.filter((each) => each[side] !== undefined && each.text.trimEnd() === code.trimEnd())
  const [nearest] = alike.sort((a, b) => distanceOf(a) - distanceOf(b))
  // One blank line or lone bracket is like any other.
  const isTelling = /\w/.test(code)
  return nearest && (isTelling || distanceOf(nearest) === 0) ? nearest : undefined
}
