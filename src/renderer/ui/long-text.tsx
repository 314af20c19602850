import { type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { usePieces, WHOLE_PIECES } from './pieces.ts'
import { useStickyEnd } from './use-sticky-end.ts'

/** The estimated height of a piece that has not been laid out. */
const PIECE_PX = 1000
/** However many unseen pieces there are, they share this height. A piece takes its true one when it is seen. */
const UNSEEN_PX = 2_000_000
/** Chromium's tallest element is 33 million device pixels, which is 8 million on a dense screen at 200% zoom. */
const TALLEST_PX = 6_000_000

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

interface BoxProps {
  label: string
  className?: string
  /** Starts at the end, and stays there as more comes. */
  follow?: boolean
}

/** Any amount of content, in a box that scrolls. If it is long, only the pieces in view are laid out. */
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
