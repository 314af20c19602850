import { diffArrays } from 'diff'
import { type DiffLine, NO_FINAL_NEWLINE, splitLines } from './lines.ts'

/** Diffing is quadratic in the edits. Past this many, a few seconds' work, the changed stretch is shown as replaced. */
const MAX_EDITS = 5000
/** Marks a last line that has no line feed, with the one character that no line can hold. */
const UNENDED = '\n'

export interface Texts {
  oldText: string
  newText: string
  firstLine?: number
}

type Match = [old: number, next: number]

/** The places of the lines that stay, in order. */
function matchLines(before: string[], after: string[]): Match[] {
  // A line that only one side has cannot match. Without those, even a rewrite leaves little to compare.
  const shared = (lines: string[], other: Set<string>) =>
    lines.flatMap((text, at) => (other.has(text) ? [{ text, at }] : []))
  const left = shared(before, new Set(after))
  const right = shared(after, new Set(before))
  const parts = diffArrays(
    left.map(({ text }) => text),
    right.map(({ text }) => text),
    { maxEditLength: MAX_EDITS },
  )
  if (!parts) return matchEnds(before, after)

  const matches: Match[] = []
  let l = 0
  let r = 0
  for (const { added, removed, count } of parts) {
    for (let step = 0; step < count; step++) {
      const old = added ? undefined : left[l++]
      const next = removed ? undefined : right[r++]
      if (old && next) matches.push([old.at, next.at])
    }
  }
  return matches
}

function matchEnds(before: string[], after: string[]): Match[] {
  const most = Math.min(before.length, after.length)
  const [start, end]: [Match[], Match[]] = [[], []]
  for (let at = 0; at < most && before[at] === after[at]; at++) start.push([at, at])
  for (let back = 1; back <= most - start.length && before.at(-back) === after.at(-back); back++) {
    end.push([before.length - back, after.length - back])
  }
  return [...start, ...end.reverse()]
}

/** A missing final line feed is worth a remark only where the other side has one. */
export function endsDiffer({ oldText, newText }: Texts): boolean {
  return oldText !== '' && newText !== '' && oldText.endsWith('\n') !== newText.endsWith('\n')
}

/** Every line of both texts, in the order of a unified diff. */
export function compare(texts: Texts): DiffLine[] {
  const { oldText, newText, firstLine } = texts
  // A snippet stops wherever it likes, which says nothing of how its line ends.
  const endsCount = firstLine !== undefined || endsDiffer(texts)
  function linesOf(text: string): string[] {
    const lines = splitLines(text)
    return endsCount && text !== '' && !text.endsWith('\n') ? lines.with(-1, lines.at(-1) + UNENDED) : lines
  }
  const before = linesOf(oldText)
  const after = linesOf(newText)
  const numberOf = (at: number) => (firstLine === undefined ? undefined : firstLine + at)

  const lines: DiffLine[] = []
  function add(line: DiffLine): void {
    if (line.text.endsWith(UNENDED))
      lines.push({ ...line, text: line.text.slice(0, -1) }, { sign: '@', text: NO_FINAL_NEWLINE })
    else lines.push(line)
  }
  let old = 0
  let next = 0
  const end: Match = [before.length, after.length]
  for (const [oldMatch, nextMatch] of [...matchLines(before, after), end]) {
    for (const text of before.slice(old, oldMatch)) add({ sign: '-', text, old: numberOf(old++) })
    for (const text of after.slice(next, nextMatch)) add({ sign: '+', text, new: numberOf(next++) })
    const text = before[old]
    if (text !== undefined) add({ sign: ' ', text, old: numberOf(old++), new: numberOf(next++) })
  }
  return lines
}
