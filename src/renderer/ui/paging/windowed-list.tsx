import './windowed-list.css'
import { ArrowDown } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { Button } from '../button.tsx'
import type { RowWindow, WindowState } from './row-window.ts'
import { useFollow } from './use-follow.ts'

/** The next page is asked for this far ahead of the reader. */
const LOOKAHEAD_PX = 1500

export interface ListHandle {
  toEnd(): void
  /** Scrolls to one of the rows that are shown. */
  toRow(index: number): void
  /** Stops following the end. */
  leaveEnd(): void
}

interface Props<Row, Id, Shown> {
  label: string
  list: RowWindow<Row, Id>
  state: WindowState<Row>
  /** What is drawn, which may be fewer than the rows. Each names a row that it stands for. */
  shown: readonly Shown[]
  idOf(shown: Shown): Id
  draw(shown: Shown): ReactElement
  footer?: ReactNode
  ref?: Ref<ListHandle>
}

/** Whether the list changed at its start, in which case the view is held from its end. */
function useShift<Shown, Id>(shown: readonly Shown[], idOf: (shown: Shown) => Id): boolean {
  const [seen, setSeen] = useState({ shown, shift: false })
  if (seen.shown === shown) return seen.shift
  const same = (index: number) => {
    const before = seen.shown.at(index)
    const now = shown.at(index)
    return before !== undefined && now !== undefined && idOf(before) === idOf(now)
  }
  const shift = !same(0) && same(-1)
  setSeen({ shown, shift })
  return shift
}

/** A virtualised view of a row window. It loads at its edges and follows the end while the reader is there. */
export function WindowedList<Row, Id, Shown>({
  label,
  list,
  state,
  shown,
  idOf,
  draw,
  footer,
  ref,
}: Props<Row, Id, Shown>) {
  const scroller = useRef<HTMLElement>(null)
  const virtualizer = useRef<VirtualizerHandle>(null)
  const [following, setFollowing] = useFollow(scroller, list)
  const shift = useShift(shown, idOf)

  const toEnd = useCallback(() => {
    setFollowing(true)
    if (list.get().hasNewer) list.jump('end')
    else scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
  }, [list, setFollowing])
  useImperativeHandle(ref, () => ({
    toEnd,
    leaveEnd: () => setFollowing(false),
    toRow(index) {
      setFollowing(false)
      scroller.current?.scrollTo({ top: virtualizer.current?.getItemOffset(index) })
    },
  }))

  function toStart(): void {
    setFollowing(false)
    if (state.hasOlder) list.jump('start')
    else scroller.current?.scrollTo({ top: 0 })
  }

  useLayoutEffect(() => {
    if (state.jumps > 0) scroller.current?.scrollTo({ top: list.isFollowing() ? scroller.current.scrollHeight : 0 })
  }, [list, state.jumps])

  function fillEdges(): void {
    const element = scroller.current
    if (!element || !virtualizer.current || state.error) return
    const { scrollTop, scrollHeight, clientHeight } = element
    const above = list.isFollowing() ? scrollHeight - clientHeight : scrollTop
    // Until its rows are measured, the list does not know how tall it is.
    if (virtualizer.current.viewportSize === 0) return
    if (state.hasOlder && above < LOOKAHEAD_PX) list.loadOlder()
    else if (state.hasNewer && scrollHeight - clientHeight - scrollTop < LOOKAHEAD_PX) list.loadNewer()
    const inView = shown[virtualizer.current.findItemIndex(scrollTop)]
    if (inView !== undefined) list.keepAround(idOf(inView))
  }
  // Not at each delta, since reading the scroller lays the page out. A row that grows calls `onResize`.
  useEffect(fillEdges, [state.rows.length, shown.length, state.jumps, state.hasOlder, state.hasNewer, state.error])

  function onKeyDown(event: KeyboardEvent): void {
    const inField = event.target instanceof Element && event.target.closest('input, textarea, .long-text')
    if (inField || (event.key !== 'Home' && event.key !== 'End')) return
    event.preventDefault()
    if (event.key === 'Home') toStart()
    else toEnd()
  }

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section ref={scroller} className="windowed-list" aria-label={label} tabIndex={0} onKeyDown={onKeyDown}>
        <div>
          <Virtualizer
            key={state.jumps}
            ref={virtualizer}
            scrollRef={scroller}
            data={shown}
            shift={shift}
            bufferSize={600}
            onScroll={fillEdges}
            onResize={fillEdges}
          >
            {draw}
          </Virtualizer>
          {!state.hasNewer && footer}
        </div>
      </section>
      {state.error ? (
        <div className="list-overlay callout bad row" role="alert">
          {state.error} <Button onClick={list.refresh}>Try again</Button>
        </div>
      ) : (
        !following && (
          <Button className="list-overlay" onClick={toEnd}>
            <ArrowDown /> Latest
          </Button>
        )
      )}
    </>
  )
}
