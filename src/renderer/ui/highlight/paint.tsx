import type { ReactNode } from 'react'
import type { Span } from './highlight.ts'

/** A line's spans if they are those of this very text, and else the text as one. */
export function spansFor(text: string, spans: readonly Span[] | undefined): readonly Span[] {
  return spans?.map((span) => span.text).join('') === text ? spans : [{ text }]
}

/** The part of a line from `start` up to `end`, in its colours. */
export function paint(
  spans: readonly Span[],
  draw: (text: string) => ReactNode = String,
  start = 0,
  end = Number.POSITIVE_INFINITY,
): ReactNode[] {
  const parts: ReactNode[] = []
  let at = 0
  for (const { text, color } of spans) {
    const part = text.slice(Math.max(0, start - at), Math.max(0, end - at))
    if (part)
      parts.push(
        <span key={at} style={{ color }}>
          {draw(part)}
        </span>,
      )
    at += text.length
  }
  return parts
}
