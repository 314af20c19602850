import './markdown.css'
import { memo, useEffect, useRef, useState } from 'react'
import { type Blocks, NO_BLOCKS, readBlocks } from './blocks.ts'
import { drawAll } from './tokens.tsx'

/** One huge open block is read again in full at each change, so it is given fewer: one a millisecond per this many characters. */
const CHARS_PER_MS = 500
const UNTHROTTLED_CHARS = 8000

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

/** Markdown that may still be growing. Raw HTML is shown as text, and images are never fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const { settled, open } = useBlocks(text)
  return <div className="markdown">{drawAll([...settled, ...open])}</div>
})
