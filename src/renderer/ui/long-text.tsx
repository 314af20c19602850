import { type ReactNode, useMemo } from 'react'
import { Virtualizer } from 'virtua'
import { head } from '#core/text.ts'

/** Up to here a text is laid out whole, so that all of it can be selected. */
const WHOLE_CHARS = 30_000
const PIECE_CHARS = 4000

/** Cuts at a line end where there is one. */
function piecesOf(text: string): string[] {
  const pieces: string[] = []
  for (let at = 0; at < text.length; ) {
    const most = head(text.slice(at, at + PIECE_CHARS + 1), PIECE_CHARS)
    const piece = most.slice(0, most.lastIndexOf('\n') + 1) || most
    pieces.push(piece)
    at += piece.length
  }
  return pieces
}

interface Props {
  text: string
  label: string
  className?: string
  draw?(piece: string): ReactNode
}

/** Wrapped text of any length, in a box that scrolls. Only the part in view is laid out. */
export function LongText({ text, label, className = '', draw = String }: Props) {
  const pieces = useMemo(() => (text.length > WHOLE_CHARS ? piecesOf(text) : undefined), [text])
  return (
    <section className={`long-text mono ${className}`} aria-label={label}>
      {pieces ? <Virtualizer data={pieces}>{(piece) => <div>{draw(piece)}</div>}</Virtualizer> : draw(text)}
    </section>
  )
}
