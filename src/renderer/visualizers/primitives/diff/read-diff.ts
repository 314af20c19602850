import { compare, endsDiffer, type Texts } from './compare.ts'
import type { DiffLine } from './lines.ts'
import { readPatch } from './read-patch.ts'

export type DiffSource = { diff: string } | Texts

export interface Diff {
  lines: DiffLine[]
  /** All of it as text, to copy. */
  patch: string
}

/** Carriage returns are marked only if some lines have them and others do not. */
function withoutUniformReturns(lines: DiffLine[]): DiffLine[] {
  const inFile = lines.filter(({ sign }) => sign !== '@')
  const last = [inFile.findLast(({ sign }) => sign !== '+'), inFile.findLast(({ sign }) => sign !== '-')]
  const ended = inFile.filter((line) => !last.includes(line))
  const hasReturn = ({ text }: DiffLine) => text.endsWith('\r')
  // The last line of a side may have no line end at all, unless its line end is the very change.
  const onlyEndChanged = last[0] !== last[1] && last[0]?.text.trimEnd() === last[1]?.text.trimEnd()
  if (!(onlyEndChanged || ended.length === 0 ? inFile : ended).every(hasReturn)) return lines
  return lines.map((line) => (hasReturn(line) ? { ...line, text: line.text.slice(0, -1) } : line))
}

function patchOf(lines: readonly DiffLine[], firstLine: number | undefined): string {
  const body = lines.map(({ sign, text }) => `${sign === '@' ? '' : sign}${text}\n`).join('')
  if (firstLine === undefined) return body
  const span = (side: 'old' | 'new') => {
    const length = lines.filter((line) => line[side] !== undefined).length
    return `${length === 0 ? firstLine - 1 : firstLine},${length}`
  }
  return `@@ -${span('old')} +${span('new')} @@\n${body}`
}

export function readDiff(source: DiffSource): Diff {
  if ('diff' in source) return { lines: withoutUniformReturns(readPatch(source.diff)), patch: source.diff }
  const lines = compare(source)
  const shown = endsDiffer(source) ? lines : lines.filter(({ sign }) => sign !== '@')
  return { lines: withoutUniformReturns(shown), patch: patchOf(lines, source.firstLine) }
}
