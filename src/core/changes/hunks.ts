/** A stretch of one side of a file. `start` counts from 0; with no lines, it is where they would go. */
interface LineRange {
  start: number
  count: number
}

/** One run of changed lines: `old` was replaced by `new`. */
export interface Hunk {
  old: LineRange
  new: LineRange
}

/** Each line with its line end. */
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n')

/**
 * A file with one hunk taken back, and every other character as it was. `before` and `after` are the sides as git
 * stores them, and `onDisk` is `after` as the file has it. Gives nothing if more than line ends sets those two apart,
 * or if the hunk does not fit.
 */
export function withoutHunk(before: string, after: string, onDisk: string, hunk: Hunk): string | undefined {
  if (withLineFeeds(onDisk) !== withLineFeeds(after)) return undefined
  const oldLines = linesOf(before)
  const lines = linesOf(onDisk)
  const oldEnd = hunk.old.start + hunk.old.count
  const end = hunk.new.start + hunk.new.count
  if (oldEnd > oldLines.length || end > lines.length) return undefined

  const stored = oldLines.slice(hunk.old.start, oldEnd).join('')
  const gitConvertsLineEnds = onDisk !== after
  const restored = gitConvertsLineEnds ? stored.replace(/\r?\n/g, '\r\n') : stored
  return lines.slice(0, hunk.new.start).join('') + restored + lines.slice(end).join('')
}
