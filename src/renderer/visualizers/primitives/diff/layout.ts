import { head } from '#core/text.ts'
import { PIECE_CHARS } from '../../../ui/pieces.ts'
import type { DiffLine } from './lines.ts'

/** Unchanged lines that stay in view on each side of a change. */
const CONTEXT_LINES = 3
/** Folding fewer would save less room than the fold takes. */
const MIN_FOLDED_LINES = 3
/** Rows that are drawn and coloured together. */
const CHUNK_ROWS = 50
/** In a larger block of changes, lines are paired in order rather than by likeness. */
const MAX_PAIRED_BY_LIKENESS = 12

export interface Cell extends DiffLine {
  /** The line on the other side that this one became, or came from. */
  partner?: string
}

/** For each fold that was opened, by its `at`: how many more lines it shows beside each change. */
export type Unfolded = ReadonlyMap<number, number>

export type Row =
  /** A unified row has one cell; a row side by side has one on either side or both. */
  | { kind: 'line'; left?: Cell; right?: Cell }
  | { kind: 'remark'; text: string }
  | { kind: 'fold'; at: number; lines: number }

function likeness(a: string, b: string): number {
  let start = 0
  let end = 0
  const most = Math.min(a.length, b.length)
  while (start < most && a[start] === b[start]) start++
  while (end < most - start && a.at(-1 - end) === b.at(-1 - end)) end++
  return start + end
}

/** A block's lines side by side, in order. Each line of the shorter side meets the likeliest of the longer. */
function pairUp(removed: DiffLine[], added: DiffLine[]): [Cell | undefined, Cell | undefined][] {
  const [few, many] = removed.length <= added.length ? [removed, added] : [added, removed]
  const partners = new Map<number, DiffLine>()
  let from = 0
  for (const [index, line] of few.entries()) {
    const slack = many.length > MAX_PAIRED_BY_LIKENESS ? 0 : many.length - from - (few.length - index)
    const scores = many.slice(from, from + slack + 1).map(({ text }) => (slack ? likeness(text, line.text) : 0))
    from += scores.indexOf(Math.max(...scores))
    partners.set(from++, line)
  }
  return many.map((line, index) => {
    const other = partners.get(index)
    const [one, two] = other
      ? [
          { ...line, partner: other.text },
          { ...other, partner: line.text },
        ]
      : [line, undefined]
    return many === added ? [two, one] : [one, two]
  })
}

function changeRows(block: DiffLine[], split: boolean): Row[] {
  const pairs = pairUp(
    block.filter(({ sign }) => sign === '-'),
    block.filter(({ sign }) => sign === '+'),
  )
  if (split) return pairs.map(([left, right]) => ({ kind: 'line', left, right }))
  return [
    ...pairs.flatMap(([left]): Row[] => (left ? [{ kind: 'line', left }] : [])),
    ...pairs.flatMap(([, right]): Row[] => (right ? [{ kind: 'line', right }] : [])),
  ]
}

function contextRows(run: DiffLine[], at: number, total: number, unfolded: Unfolded): Row[] {
  const rowsOf = (lines: DiffLine[]) => lines.map((line): Row => ({ kind: 'line', left: line, right: line }))
  const context = CONTEXT_LINES + (unfolded.get(at) ?? 0)
  const start = at === 0 ? 0 : context
  const end = run.length - (at + run.length === total ? 0 : context)
  if (end - start < MIN_FOLDED_LINES) return rowsOf(run)
  return [...rowsOf(run.slice(0, start)), { kind: 'fold', at, lines: end - start }, ...rowsOf(run.slice(end))]
}

function* rowsOf(lines: readonly DiffLine[], split: boolean, unfolded: Unfolded): Generator<Row> {
  const roleOf = (at: number) => (lines[at]?.sign === '+' ? '-' : lines[at]?.sign)
  for (let at = 0, end = 0; at < lines.length; at = end) {
    const role = roleOf(at)
    while (roleOf(end) === role) end++
    const run = lines.slice(at, end)
    if (role === '@') yield* run.map(({ text }): Row => ({ kind: 'remark', text }))
    else yield* role === ' ' ? contextRows(run, at, lines.length, unfolded) : changeRows(run, split)
  }
}

function charsIn(row: Row): number {
  if (row.kind === 'line') return Math.max(row.left?.text.length ?? 0, row.right?.text.length ?? 0)
  return row.kind === 'remark' ? row.text.length : 0
}

function cut(cell: Cell | undefined): [first?: Cell, rest?: Cell] {
  if (!cell || cell.text.length <= PIECE_CHARS) return [cell]
  const text = head(cell.text, PIECE_CHARS)
  return [
    { ...cell, text },
    { sign: cell.sign, text: cell.text.slice(text.length) },
  ]
}

/** A row, or several if it is too long to lay out at once. */
function* shortRows(row: Row): Generator<Row> {
  if (row.kind === 'fold' || charsIn(row) <= PIECE_CHARS) return yield row
  let rest: (Cell | undefined)[] = row.kind === 'line' ? [row.left, row.right] : [{ sign: '@', text: row.text }]
  while (rest.some(Boolean)) {
    const [[left, restLeft], [right, restRight]] = [cut(rest[0]), cut(rest[1])]
    yield left?.sign === '@' ? { kind: 'remark', text: left.text } : { kind: 'line', left, right }
    rest = [restLeft, restRight]
  }
}

/** The rows to draw, in chunks. Only unchanged lines are ever folded. */
export function layOut(lines: readonly DiffLine[], split: boolean, unfolded: Unfolded): Row[][] {
  const chunks: Row[][] = []
  let chars = 0
  for (const whole of rowsOf(lines, split, unfolded)) {
    for (const row of shortRows(whole)) {
      const last = chunks.at(-1)
      chars += charsIn(row)
      if (last && last.length < CHUNK_ROWS && chars <= PIECE_CHARS) last.push(row)
      else {
        chunks.push([row])
        chars = charsIn(row)
      }
    }
  }
  return chunks
}
