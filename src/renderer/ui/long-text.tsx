import { type KeyboardEvent, type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { head } from '#core/text.ts'

/** A piece is laid out and coloured at once, well within a frame. */
export const PIECE_CHARS = 4000
const PIECE_LINES = /^(?:[^\n]*\n){1,100}/
/** Up to here everything is laid out, so that all of it can be selected. */
const WHOLE_PIECES = 8
/** What a piece that has not been seen is taken to measure. */
const PIECE_PX = 1000
/** However many unseen pieces there are, they share this height. A piece takes its true one when it is seen. */
const UNSEEN_PX = 2_000_000
/** Chromium's tallest element is 33 million device pixels, which is 8 million on a dense screen at 200% zoom. */
const TALLEST_PX = 6_000_000
/** This near the end counts as at the end. */
const END_PX = 2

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
    const lines = PIECE_LINES.exec(most)?.[0] ?? most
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

interface Pieces<T> {
  pieces: readonly T[]
  /** Draws one piece, with a key. */
  children(piece: T, index: number): ReactElement
}

function Windowed<T>({ pieces, children }: Pieces<T>) {
  const list = useRef<VirtualizerHandle>(null)
  const [start, setStart] = useState({ key: 0, index: 0, offset: 0 })
  useLayoutEffect(() => {
    if (start.key > 0) list.current?.scrollToIndex(start.index, { offset: start.offset })
  }, [start])

  /** Starts afresh at the same place, before the pieces that were seen add up to more than can be scrolled. */
  function forgetHeights(): void {
    if (!list.current || list.current.scrollSize < TALLEST_PX) return
    const { scrollOffset } = list.current
    const index = list.current.findItemIndex(scrollOffset)
    setStart({ key: start.key + 1, index, offset: scrollOffset - list.current.getItemOffset(index) })
  }

  const itemSize = Math.min(PIECE_PX, Math.ceil(UNSEEN_PX / pieces.length))
  return (
    <Virtualizer key={start.key} ref={list} data={pieces} itemSize={itemSize} onScrollEnd={forgetHeights}>
      {children}
    </Virtualizer>
  )
}

/** Holds a box at its end, once the reader is there, while its content grows or is measured. */
function useStickyEnd(follow: boolean, windowed: boolean) {
  const box = useRef<HTMLDivElement>(null)
  const stuck = useRef(follow)
  const [homes, setHomes] = useState(0)
  useLayoutEffect(() => {
    const element = box.current
    if (!element || !(follow || windowed)) return
    const range = () => element.scrollHeight - element.clientHeight
    let last = { top: element.scrollTop, range: range() }
    const stick = () => {
      if (stuck.current) element.scrollTop = element.scrollHeight
      last.range = range()
    }
    const resizes = new ResizeObserver(stick)
    const watch = () => {
      resizes.disconnect()
      for (const child of element.children) resizes.observe(child)
    }
    const swaps = new MutationObserver(watch)
    swaps.observe(element, { childList: true })
    watch()

    const listeners = new AbortController()
    const options = { signal: listeners.signal, passive: true }
    const onScroll = () => {
      const now = { top: element.scrollTop, range: range() }
      // Pieces may have been measured since the reader scrolled, which moves the end and can move the view.
      const end = now.top > last.top ? Math.min(now.range, last.range) : now.range
      if (end - now.top <= END_PX) stuck.current = true
      else if (now.top < last.top && now.range === last.range) stuck.current = false
      last = now
    }
    const onWheel = ({ deltaY }: WheelEvent) => {
      if (deltaY < 0 && range() > 0) stuck.current = false
    }
    // What a click unfolds must stay under the pointer.
    const onClick = ({ target }: Event) => {
      if (target instanceof Element && target.closest('button')) stuck.current = false
    }
    element.addEventListener('scroll', onScroll, options)
    element.addEventListener('wheel', onWheel, options)
    element.addEventListener('click', onClick, options)
    return () => {
      resizes.disconnect()
      swaps.disconnect()
      listeners.abort()
    }
  }, [follow, windowed])

  // The browser's own jump is animated, towards an end that moves as pieces are measured.
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.key !== 'Home' && event.key !== 'End') return
    event.preventDefault()
    stuck.current = event.key === 'End'
    event.currentTarget.scrollTop = stuck.current ? event.currentTarget.scrollHeight : 0
    if (event.key === 'Home') setHomes(homes + 1)
  }
  return { ref: box, onKeyDown, homes }
}

interface BoxProps {
  label: string
  className?: string
  /** Starts at the end, and stays there as more comes. */
  follow?: boolean
}

/** Any amount of content, in a box that scrolls. Of much, only the pieces in view are laid out. */
export function ScrollBox<T>({ label, className = '', follow = false, pieces, children }: BoxProps & Pieces<T>) {
  const windowed = pieces.length > WHOLE_PIECES
  const { homes, ...sticky } = useStickyEnd(follow, windowed)
  return (
    // biome-ignore lint/a11y/useSemanticElements: no form, and a landmark for each box would bury the real ones
    <div
      role="group"
      className={`long-text mono ${className}`}
      aria-label={label}
      data-windowed={windowed}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      {...sticky}
    >
      {/* Home starts a new list, since the old one may still be correcting its place. */}
      {windowed ? (
        <Windowed key={homes} pieces={pieces}>
          {children}
        </Windowed>
      ) : (
        pieces.map(children)
      )}
    </div>
  )
}

/** Wrapped text of any length. */
export function LongText({
  text,
  draw = String,
  ...box
}: BoxProps & { text: string; draw?(piece: string): ReactNode }) {
  return (
    <ScrollBox {...box} pieces={usePieces(text)}>
      {(piece) => <div key={piece.at}>{draw(piece.text)}</div>}
    </ScrollBox>
  )
}
