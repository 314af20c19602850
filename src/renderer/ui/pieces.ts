import { useState } from 'react'
import { head } from '#core/text.ts'

/** A piece within both limits is laid out and coloured at once, well within a frame. */
export const PIECE_CHARS = 4000
export const PIECE_LINES = 100
/** Up to here everything is laid out, so that all of it can be selected. */
export const WHOLE_PIECES = 8

const FIRST_LINES = new RegExp(String.raw`^(?:[^\n]*\n){1,${PIECE_LINES}}`)

export interface Piece {
  text: string
  /** Where it starts in the whole text. */
  at: number
  /** How many line feeds come before it. */
  line: number
}

/** Cuts at line ends where there are any. `known` are the pieces of a beginning of the text, and are kept. */
export function piecesOf(whole: string, known: readonly Piece[] = []): Piece[] {
  // The last piece may grow, and the one before it may be what stood before a line that was not yet ended.
  const pieces = known.slice(0, -2)
  let { at, line } = known[pieces.length] ?? { at: 0, line: 0 }
  while (at < whole.length) {
    const most = head(whole.slice(at, at + PIECE_CHARS + 1), PIECE_CHARS)
    const lines = FIRST_LINES.exec(most)?.[0] ?? most
    const isLast = at + most.length === whole.length && !most.includes('\n', lines.length)
    const text = isLast ? most : lines
    pieces.push({ text, at, line })
    at += text.length
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) line++
  }
  return pieces
}

/** The pieces of a text. While it only grows, all but the last stay the same objects. */
export function usePieces(text: string): Piece[] {
  const [cut, setCut] = useState(() => ({ text, pieces: piecesOf(text) }))
  if (cut.text === text) return cut.pieces
  const pieces = piecesOf(text, text.startsWith(cut.text) ? cut.pieces : [])
  setCut({ text, pieces })
  return pieces
}
