import './markdown.css'
import type { Token } from 'marked'
import { memo, useEffect, useRef, useState } from 'react'
import { type Blocks, NO_BLOCKS, readBlocks } from './blocks.ts'
import { drawAll } from './tokens.tsx'

/** One huge open block is read again in full at each change, so it is given fewer: one a millisecond per this many characters. */
const CHARS_PER_MS = 500
const UNTHROTTLED_CHARS = 8000
/** React and the browser both pass over a section that has not changed, so a long text grows as cheaply as a short one. */
const SECTION_BLOCKS = 64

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

const Section = memo(
  ({ tokens }: { tokens: Token[] }) => <div ref={markOnceMeasured}>{drawAll(tokens)}</div>,
  ({ tokens: before }, { tokens }) =>
    before.length === tokens.length && before.every((token, at) => token === tokens[at]),
)

/** Markdown that may still be growing. Raw HTML is shown as text, and images are never fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const { settled, open } = useBlocks(text)
  const tokens = [...settled, ...open]
  const sections = []
  for (let at = 0; at < tokens.length; at += SECTION_BLOCKS)
    sections.push(<Section key={at} tokens={tokens.slice(at, at + SECTION_BLOCKS)} />)
  return <div className="markdown">{sections}</div>
})
