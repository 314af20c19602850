import type { Hunk } from '#core/changes/hunks.ts'
import type { DiffLine } from './lines.ts'

/** Each run of changed lines in the diff of a whole file, with the first line of the run. */
export function hunksOf(lines: readonly DiffLine[]): { first: DiffLine; hunk: Hunk }[] {
  const found: { first: DiffLine; hunk: Hunk }[] = []
  const passed = { old: 0, new: 0 }
  let open: Hunk | undefined
  for (const line of lines) {
    if (line.sign === '@') continue
    if (line.sign === ' ') {
      open = undefined
      passed.old++
      passed.new++
      continue
    }
    if (!open) {
      open = { old: { start: passed.old, count: 0 }, new: { start: passed.new, count: 0 } }
      found.push({ first: line, hunk: open })
    }
    const side = line.sign === '-' ? 'old' : 'new'
    open[side].count++
    passed[side]++
  }
  return found
}
