import { type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react'

/** This near the end counts as at the end. */
const END_PX = 2

/** Holds a box at its end, once the reader is there, while its content grows or is measured. */
export function useStickyEnd(follow: boolean, windowed: boolean) {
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
    // A field in the box, such as a comment on a line, needs these keys for its caret.
    if (event.target instanceof Element && event.target.matches('input, textarea')) return
    event.preventDefault()
    stuck.current = event.key === 'End'
    event.currentTarget.scrollTop = stuck.current ? event.currentTarget.scrollHeight : 0
    if (event.key === 'Home') setHomes(homes + 1)
  }
  return { ref: box, onKeyDown, homes }
}
