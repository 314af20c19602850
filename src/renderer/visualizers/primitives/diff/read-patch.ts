import { type DiffLine, splitLines } from './lines.ts'

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/
/** It names the file, which the card has done already. */
const FILE_HEADER = /^(?:(?:diff |index |Index: |={3}).*\n)*--- .*\n\+\+\+ .*\n(?=@@)/

/**
 * The lines of a unified diff. Agents write hunks with wrong counts or no numbers, which `parsePatch` refuses or
 * skips; here every line is kept, and numbered only as far as a header vouches for it.
 */
export function readPatch(patch: string): DiffLine[] {
  const next = { old: 0, new: 0 }
  const left = { old: 0, new: 0 }
  const take = (side: 'old' | 'new') => (left[side]-- > 0 ? next[side]++ : undefined)

  const lines = splitLines(patch.replace(FILE_HEADER, '')).map((line): DiffLine => {
    const [sign = ' '] = line
    const text = line.slice(1)
    if (sign === '+') return { sign, text, new: take('new') }
    if (sign === '-') return { sign, text, old: take('old') }
    if (sign === ' ') return { sign, text, old: take('old'), new: take('new') }
    if (line.startsWith('@@')) {
      const [hunk, oldStart, oldCount = 1, newStart, newCount = 1] = HUNK.exec(line) ?? []
      Object.assign(next, { old: Number(oldStart), new: Number(newStart) })
      Object.assign(left, hunk ? { old: Number(oldCount), new: Number(newCount) } : { old: 0, new: 0 })
    }
    return { sign: '@', text: line }
  })
  // The numbers beside the first lines say all that their header does.
  return lines[0]?.sign === '@' && lines[0].text.replace(HUNK, '') === '' ? lines.slice(1) : lines
}
