// biome-ignore-all lint/suspicious/noArrayIndexKey: a token is known by its place alone
import { decodeHTMLStrict } from 'entities'
import type { MarkedToken, Token, Tokens } from 'marked'
import { createElement, memo, type ReactNode } from 'react'
import { readReference } from '#core/files/paths-in-text.ts'
import { directionOf } from '../../ui/direction.ts'
import { LongText, ScrollBox } from '../../ui/long-text.tsx'
import { PIECE_CHARS, type Piece, usePieces, WHOLE_PIECES } from '../../ui/pieces.ts'
import { FileLink, withFileLinks } from '../parts/file-link.tsx'
import { Link } from '../parts/link.tsx'
import { NO_BLOCKS, readBlocks } from './blocks.ts'
import { CodeOrFigure } from './figures.tsx'
import type { RankedHeading } from './headings.ts'
import { isLongTable, type LongTable } from './long-tables.ts'

// Tokens become React elements directly. No string is ever parsed as HTML, so there is nothing to sanitise.

const TEXT_KINDS = new Set(['paragraph', 'text', 'html'])

function Cells({ cells, as }: { cells: Tokens.TableCell[]; as: 'th' | 'td' }) {
  return (
    <tr>
      {cells.map(({ align, text, tokens }, index) =>
        createElement(
          as,
          { key: index, dir: directionOf(text), style: { textAlign: align ?? 'start' } },
          drawAll(tokens),
        ),
      )}
    </tr>
  )
}

function Table({ token: { header, rows }, hasHeader }: { token: Tokens.Table; hasHeader: boolean }) {
  return (
    <table>
      {hasHeader && (
        <thead>
          <Cells cells={header} as="th" />
        </thead>
      )}
      <tbody>
        {rows.map((cells, index) => (
          <Cells key={index} cells={cells} as="td" />
        ))}
      </tbody>
    </table>
  )
}

const TablePiece = memo(function TablePiece({ head, piece }: { head: string; piece: Piece }) {
  const { settled, open } = readBlocks(head + piece.text, NO_BLOCKS)
  const [table, ...rest] = [...settled, ...open]
  return (
    <div>
      <Table token={table as Tokens.Table} hasHeader={piece.at === 0} />
      {drawAll(rest)}
    </div>
  )
})

function ScrollingTable({ token: { head, rows } }: { token: LongTable }) {
  return (
    <ScrollBox label="Table" className="long-table" pieces={usePieces(rows)}>
      {(piece) => <TablePiece key={piece.at} head={head} piece={piece} />}
    </ScrollBox>
  )
}

function Heading({ token }: { token: RankedHeading }) {
  const { level = 2, depth, text, tokens } = token
  return createElement(`h${level}`, { 'data-depth': depth, dir: directionOf(text) }, drawAll(tokens))
}

function draw(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'text':
      return token.tokens ? drawAll(token.tokens) : withFileLinks(decodeHTMLStrict(token.raw))
    case 'escape':
      return token.text
    case 'html':
      if (/^<br\s*\/?>$/i.test(token.raw)) return <br />
      return token.block ? <p className="literal">{token.raw.trimEnd()}</p> : token.raw
    case 'paragraph':
      return <p dir={directionOf(token.text)}>{drawAll(token.tokens)}</p>
    case 'heading':
      return <Heading token={token} />
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, drawAll(token.tokens))
    case 'blockquote':
      return <blockquote dir={directionOf(token.text)}>{drawAll(token.tokens)}</blockquote>
    case 'br':
    case 'hr':
      return createElement(token.type)
    case 'codespan':
      return (
        <FileLink to={readReference(token.text)}>
          <code dir="ltr">{token.text}</code>
        </FileLink>
      )
    case 'code':
      return <CodeOrFigure token={token} />
    case 'link':
      return <Link url={token.href}>{token.autolink ? token.text : drawAll(token.tokens)}</Link>
    case 'image':
      // Fetching it would tell its server that, and when, the message was read.
      return <Link url={token.href}>Image: {token.text || token.href}</Link>
    case 'list':
      return token.ordered ? (
        <ol dir={directionOf(token.raw)} start={token.start === '' ? 1 : token.start}>
          {drawAll(token.items)}
        </ol>
      ) : (
        <ul dir={directionOf(token.raw)}>{drawAll(token.items)}</ul>
      )
    case 'list_item':
      return <li className={token.task ? 'task' : undefined}>{drawAll(token.tokens)}</li>
    case 'checkbox':
      return (
        <span role="img" aria-label={token.checked ? 'Done' : 'To do'}>
          {token.checked ? '☑ ' : '☐ '}
        </span>
      )
    case 'table':
      return (
        <div className="table" dir={directionOf(token.raw)}>
          <Table token={token} hasHeader />
        </div>
      )
  }
}

/** The browser lays out the whole of a paragraph at once, however long it is. */
const isHugeText = ({ type, raw }: Token) => TEXT_KINDS.has(type) && raw.length > WHOLE_PIECES * PIECE_CHARS

const Drawn = memo(({ token }: { token: Token }) => {
  if (isLongTable(token)) return <ScrollingTable token={token} />
  if (isHugeText(token)) return <LongText label="Long text" text={token.raw} draw={withFileLinks} />
  // No other extension of the lexer adds a kind of token.
  return draw(token as MarkedToken)
})

export function drawAll(tokens: readonly Token[]): ReactNode[] {
  return tokens.map((token, index) => <Drawn key={index} token={token} />)
}
