import { Plus } from 'lucide-react'
import { Fragment, type MouseEvent, memo, use, useMemo } from 'react'
import { count } from '#core/text.ts'
import { type Span, useHighlight } from '../../../ui/highlight/highlight.ts'
import { paint, spansFor } from '../../../ui/highlight/paint.tsx'
import { reveal } from '../../../ui/reveal.tsx'
import type { Cell, Row } from './layout.ts'
import { LineNotesContext } from './line-notes.ts'
import { changedWords } from './words.ts'

/** Such a character makes code read as something else, so it is spelt out in every diff. */
const REORDERS = /\p{Bidi_Control}/u

interface Look {
  language: string | undefined
  split: boolean
  numbered: boolean
  /** False for a file that had no lines before. */
  twoSided: boolean
  exact: boolean
}

interface CellProps {
  cell: Cell
  spans: Span[] | undefined
  /** Which of the line's numbers to show. */
  sides: readonly ('old' | 'new')[]
  exact: boolean
}

const isNumbered = (cell: Cell | undefined): cell is Cell => (cell?.old ?? cell?.new) !== undefined

function NoteButton({ cell }: { cell: Cell }) {
  const notes = use(LineNotesContext)
  if (!notes || !isNumbered(cell)) return null
  return (
    <button type="button" className="diff-note" aria-label={notes.label(cell)} onClick={() => notes.add(cell)}>
      <Plus />
    </button>
  )
}

function Notes({ row }: { row: Row }) {
  const notes = use(LineNotesContext)
  if (!notes || row.kind !== 'line') return null
  // An unchanged line is on both sides, and has its note once.
  const cells = row.right?.sign === ' ' ? [row.right] : [row.left, row.right]
  return cells.filter(isNumbered).map((cell) => <Fragment key={cell.sign}>{notes.below(cell)}</Fragment>)
}

function CellView({ cell, spans, sides, exact }: CellProps) {
  const { sign, text, partner } = cell
  const words = useMemo(() => {
    if (partner === undefined) return undefined
    return sign === '-' ? changedWords(text, partner, '-') : changedWords(partner, text, '+')
  }, [sign, text, partner])
  const colours = spansFor(text, spans)
  const draw = exact || REORDERS.test(text) ? reveal : String
  const content = words?.map(({ start, end, changed }) =>
    // The change itself may be a character that cannot be seen.
    changed ? <mark key={start}>{paint(colours, reveal, start, end)}</mark> : paint(colours, draw, start, end),
  )
  return (
    <div className="diff-line" data-sign={sign}>
      <NoteButton cell={cell} />
      {sides.map((side) => (
        <span key={side} className="line-number">
          {cell[side]}
        </span>
      ))}
      <span className="diff-sign">{sign}</span>
      <code>{text ? (content ?? paint(colours, draw)) : <br />}</code>
    </div>
  )
}

/** One side of some rows as code. A row without that side is an empty line, so colours are found by a row's place. */
function codeOf(rows: readonly Row[] | undefined, side: 'left' | 'right'): string {
  const lines = rows?.map((row) => (row.kind === 'line' && row[side]?.text) || '') ?? []
  return lines.some(Boolean) ? lines.join('\n') : ''
}

interface Props extends Look {
  rows: readonly Row[]
  before: readonly Row[] | undefined
  onUnfold(at: number): void
}

export const Rows = memo(function Rows({ rows, before, language, split, numbered, twoSided, exact, onUnfold }: Props) {
  const oldColours = useHighlight(codeOf(rows, 'left'), language, codeOf(before, 'left'))
  const newColours = useHighlight(codeOf(rows, 'right'), language, codeOf(before, 'right'))

  function cellView(cell: Cell | undefined, index: number, ...sides: CellProps['sides']) {
    if (!cell) return <div className="diff-absent" />
    const spans = (cell.sign === '-' ? oldColours : newColours)[index]
    return <CellView cell={cell} spans={spans} sides={numbered ? sides : []} exact={exact} />
  }

  function unfold(event: MouseEvent, at: number): void {
    // The button is about to go, and would take the focus with it.
    event.currentTarget.closest<HTMLElement>('.long-text')?.focus({ preventScroll: true })
    onUnfold(at)
  }

  function draw(row: Row, index: number) {
    switch (row.kind) {
      case 'remark':
        return <div className="diff-remark">{reveal(row.text)}</div>
      case 'fold':
        return (
          <button
            type="button"
            className="diff-remark"
            aria-expanded={false}
            onClick={(event) => unfold(event, row.at)}
          >
            Show {count(row.lines, 'unchanged line')}
          </button>
        )
      case 'line':
        if (!twoSided) return cellView(row.right, index, 'new')
        if (!split) return cellView(row.right ?? row.left, index, 'old', 'new')
        return (
          <>
            {cellView(row.left, index, 'old')}
            {cellView(row.right, index, 'new')}
          </>
        )
    }
  }

  return (
    <div>
      {rows.map((row, index) => (
        <Fragment key={index}>
          <div className="diff-row">{draw(row, index)}</div>
          <Notes row={row} />
        </Fragment>
      ))}
    </div>
  )
})
