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

/** What a fold in a review adds beside each change, at one press. */
const UNFOLD_LINES = 20

interface Look {
  language: string | undefined
  split: boolean
  numbered: boolean
  /** False for a file that had no lines before. */
  twoSided: boolean
  /** A unified line has only its new number. */
  narrowGutter?: boolean
  exact: boolean
}

interface CellProps {
  cell: Cell
  spans: Span[] | undefined
  /** Which of the line's numbers to show. */
  sides: readonly ('old' | 'new')[]
  exact: boolean
  /** Side by side, an unchanged line is there twice and takes notes once. */
  takesNotes: boolean
}

const isNumbered = (cell: Cell | undefined): cell is Cell => (cell?.old ?? cell?.new) !== undefined

function LineButtons({ cell }: { cell: Cell }) {
  const notes = use(LineNotesContext)
  if (!notes || !isNumbered(cell)) return null
  return (
    <>
      {/* The arrow keys reach it. Tab would have to pass every line. */}
      <button
        type="button"
        className="diff-note"
        aria-label={notes.label(cell)}
        tabIndex={-1}
        data-stop
        onClick={() => notes.add(cell)}
      />
      {notes.tools(cell)}
    </>
  )
}

function Notes({ row }: { row: Row }) {
  const notes = use(LineNotesContext)
  if (!notes || row.kind !== 'line') return null
  // An unchanged line is on both sides, and has its note once.
  const cells = row.right?.sign === ' ' ? [row.right] : [row.left, row.right]
  return cells.filter(isNumbered).map((cell) => <Fragment key={cell.sign}>{notes.below(cell)}</Fragment>)
}

function CellView({ cell, spans, sides, exact, takesNotes }: CellProps) {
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
      {takesNotes && <LineButtons cell={cell} />}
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
  onUnfold(at: number, lines: number): void
}

function Fold({ at, lines, onUnfold }: Pick<Props, 'onUnfold'> & { at: number; lines: number }) {
  const isInReview = use(LineNotesContext) !== undefined

  function unfoldCard(event: MouseEvent): void {
    // The button is about to go, and would take the focus with it.
    event.currentTarget.closest<HTMLElement>('.long-text')?.focus({ preventScroll: true })
    onUnfold(at, lines)
  }

  if (!isInReview) {
    return (
      <button type="button" className="diff-remark" aria-expanded={false} onClick={unfoldCard}>
        Show {count(lines, 'unchanged line')}
      </button>
    )
  }
  return (
    <div className="diff-fold">
      <button type="button" aria-expanded={false} tabIndex={-1} data-stop onClick={() => onUnfold(at, UNFOLD_LINES)}>
        {count(lines, 'more line')}
      </button>
      {lines > 2 * UNFOLD_LINES && (
        <button type="button" aria-expanded={false} tabIndex={-1} data-stop onClick={() => onUnfold(at, lines)}>
          Show all
        </button>
      )}
    </div>
  )
}

export const Rows = memo(function Rows(props: Props) {
  const { rows, before, language, split, numbered, twoSided, narrowGutter, exact, onUnfold } = props
  const oldColours = useHighlight(codeOf(rows, 'left'), language, codeOf(before, 'left'))
  const newColours = useHighlight(codeOf(rows, 'right'), language, codeOf(before, 'right'))

  function cellView(cell: Cell | undefined, index: number, ...sides: CellProps['sides']) {
    if (!cell) return <div className="diff-absent" />
    const spans = (cell.sign === '-' ? oldColours : newColours)[index]
    const takesNotes = cell.sign === '-' || sides.includes('new')
    return <CellView cell={cell} spans={spans} sides={numbered ? sides : []} exact={exact} takesNotes={takesNotes} />
  }

  function draw(row: Row, index: number) {
    switch (row.kind) {
      case 'remark':
        return <div className="diff-remark">{reveal(row.text)}</div>
      case 'fold':
        return <Fold at={row.at} lines={row.lines} onUnfold={onUnfold} />
      case 'line':
        if (!twoSided || (narrowGutter && !split)) return cellView(row.right ?? row.left, index, 'new')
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
