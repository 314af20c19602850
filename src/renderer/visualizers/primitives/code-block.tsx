import { memo } from 'react'
import { CopyButton } from '../../ui/copy-button.tsx'
import { type Span, useHighlight } from '../../ui/highlight/highlight.ts'
import { paint, spansFor } from '../../ui/highlight/paint.tsx'
import { ScrollBox } from '../../ui/long-text.tsx'
import { PIECE_LINES, type Piece, usePieces } from '../../ui/pieces.ts'
import { Pane, type PaneSlots } from './pane.tsx'

export interface CodeBlockProps extends PaneSlots {
  code: string
  /** A language's name, an extension or a file's path. */
  language?: string
  /** The number of the first line. Without it, lines are not numbered. */
  firstLine?: number
  wrapLongLines?: boolean
  /** More is coming: the block stays at its end while the reader does. */
  follow?: boolean
  /** What a screen reader and the copy button call it. */
  label?: string
}

const bare = (text: string) => text.replaceAll('\r\n', '\n').replace(/\n$/, '')

const Line = memo(function Line({ text, spans, number }: { text: string; spans?: Span[]; number?: number | '' }) {
  return (
    <div className="code-line">
      {number !== undefined && <span className="line-number">{number}</span>}
      <code>{text ? paint(spansFor(text, spans)) : <br />}</code>
    </div>
  )
})

type LinesProps = Pick<CodeBlockProps, 'language' | 'firstLine'> & { piece: Piece; before: string }

const Lines = memo(function Lines({ piece, before, language, firstLine }: LinesProps) {
  const code = bare(piece.text)
  const colours = useHighlight(code, language, bare(before))
  const startsMidLine = before !== '' && !before.endsWith('\n')
  function numberOf(index: number) {
    if (firstLine === undefined) return undefined
    return index === 0 && startsMidLine ? '' : firstLine + piece.line + index
  }
  return (
    <div>
      {code.split('\n').map((text, index) => (
        <Line key={index} text={text} spans={colours[index]} number={numberOf(index)} />
      ))}
    </div>
  )
})

/** Highlighted code of any length, which may still be growing. */
export function CodeBlock({
  code,
  language,
  firstLine,
  wrapLongLines = true,
  follow,
  label = 'Code',
  header,
  tools,
}: CodeBlockProps) {
  const pieces = usePieces(code)
  const highestNumber = (firstLine ?? 0) + (pieces.at(-1)?.line ?? 0) + PIECE_LINES
  const copy = <CopyButton text={code} label={`Copy ${label.toLowerCase()}`} />
  return (
    <Pane
      className="code-block"
      header={header}
      tools={
        <>
          {tools}
          {copy}
        </>
      }
      digits={String(highestNumber).length}
    >
      <ScrollBox label={label} className={wrapLongLines ? '' : 'unwrapped'} follow={follow} pieces={pieces}>
        {(piece, index) => (
          <Lines
            key={piece.at}
            piece={piece}
            before={pieces[index - 1]?.text ?? ''}
            language={language}
            firstLine={firstLine}
          />
        )}
      </ScrollBox>
    </Pane>
  )
}
