import './markdown.css'
import type { Token } from 'marked'
import { memo, type ReactNode, useEffect, useRef, useState } from 'react'
import { type Blocks, NO_BLOCKS, readBlocks } from './blocks.ts'
import { drawAll } from './tokens.tsx'

/** One huge open block is read again in full at each change, so it is given fewer: one a millisecond per this many characters. */
const CHARS_PER_MS = 500
const UNTHROTTLED_CHARS = 8000
/** React and the browser both pass over a section that has not changed, so a long text grows as cheaply as a short one. */
const SECTION_BLOCKS = 64
/** Even a section that is passed over costs the browser a little at each frame, so sections are nested. */
const SECTION_PARTS = 8

function useBlocks(text: string): Blocks {
  const [read, setRead] = useState(() => ({ text, blocks: readBlocks(text, NO_BLOCKS) }))
  const readAt = useRef(0)
  const openChars = read.blocks.text.length - read.blocks.openFrom
  const behind = read.text !== text
  if (behind && openChars <= UNTHROTTLED_CHARS) setRead({ text, blocks: readBlocks(text, read.blocks) })

  useEffect(() => {
    if (!behind) return
    const timer = setTimeout(
      () => {
        readAt.current = performance.now()
        setRead({ text, blocks: readBlocks(text, read.blocks) })
      },
      readAt.current + openChars / CHARS_PER_MS - performance.now(),
    )
    return () => clearTimeout(timer)
  }, [behind, text, read, openChars])

  return read.blocks
}

/** Only a section whose height is known may be skipped, or the view would jump as the reader came near it. */
function markOnceMeasured(section: HTMLElement | null): (() => void) | undefined {
  if (!section) return undefined
  const observer = new ResizeObserver(() => {
    section.toggleAttribute('data-measured', true)
    observer.disconnect()
  })
  observer.observe(section)
  return () => observer.disconnect()
}

/** Cuts tokens into sections of `size`. */
function sectionsOf(tokens: Token[], size: number): ReactNode[] {
  return Array.from({ length: Math.ceil(tokens.length / size) }, (_, index) => (
    <Section key={index} tokens={tokens.slice(index * size, (index + 1) * size)} size={size} />
  ))
}

const Section = memo(
  ({ tokens, size }: { tokens: Token[]; size: number }) => (
    <div ref={markOnceMeasured} className="markdown-section">
      {size > SECTION_BLOCKS ? sectionsOf(tokens, SECTION_BLOCKS) : drawAll(tokens)}
    </div>
  ),
  ({ tokens: before }, { tokens }) =>
    before.length === tokens.length && before.every((token, at) => token === tokens[at]),
)

/** Markdown that may still be growing. Raw HTML is shown as text, and images are never fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const { settled, open } = useBlocks(text)
  return <div className="markdown">{sectionsOf([...settled, ...open], SECTION_BLOCKS * SECTION_PARTS)}</div>
})
