import { diffLines } from 'diff'
import type { LineCounts } from './item.ts'
import type { FileChange } from './tools.ts'

/** Diffing is quadratic in the edits. Past this many, a change is counted as a rewrite. */
const MAX_EDITS = 1000

function linesIn(text: string): number {
  return text === '' ? 0 : text.split('\n').length - (text.endsWith('\n') ? 1 : 0)
}

function countDiff(diff: string): LineCounts {
  const counts = { added: 0, removed: 0 }
  // File headers start with the same signs as changed lines, but come before the first hunk.
  for (const line of diff.slice(Math.max(0, diff.search(/^@@/m))).split('\n')) {
    if (line.startsWith('+')) counts.added++
    else if (line.startsWith('-')) counts.removed++
  }
  return counts
}

function countTexts(before: string, after: string): LineCounts {
  const parts = before && after && diffLines(before, after, { maxEditLength: MAX_EDITS, ignoreNewlineAtEof: true })
  if (!parts) return { added: linesIn(after), removed: linesIn(before) }
  const counts = { added: 0, removed: 0 }
  for (const part of parts) {
    if (part.added) counts.added += part.count
    else if (part.removed) counts.removed += part.count
  }
  return counts
}

export function countLines(changes: readonly FileChange[]): LineCounts {
  const total = { added: 0, removed: 0 }
  for (const { diff, old_text, new_text } of changes) {
    const counts = diff ? countDiff(diff) : countTexts(old_text ?? '', new_text ?? '')
    total.added += counts.added
    total.removed += counts.removed
  }
  return total
}
