import { type RefObject, useCallback, useLayoutEffect, useState } from 'react'

/** This near the end counts as at the end. */
const END_PX = 8
/** For this long after its size changes, the list may scroll by itself to make up for it. */
const SETTLE_MS = 300

interface Followed {
  isFollowing(): boolean
  setFollowing(next: boolean): void
  get(): { hasNewer: boolean; loaded: boolean }
}

/** Keeps a scroller at its end as content grows, but only while the reader is there. */
export function useFollow(scroller: RefObject<HTMLElement | null>, list: Followed) {
  const [following, show] = useState(list.isFollowing)
  const setFollowing = useCallback(
    (next: boolean) => {
      list.setFollowing(next)
      show(next)
    },
    [list],
  )

  useLayoutEffect(() => {
    const element = scroller.current
    if (!element) return
    const range = () => element.scrollHeight - element.clientHeight
    const atEnd = () => range() - element.scrollTop <= END_PX && list.get().loaded && !list.get().hasNewer
    const pin = () => element.scrollTo({ top: element.scrollHeight })
    let settled = { at: 0, range: 0 }
    let lastTop = 0
    let dragging = false

    const resizes = new ResizeObserver(() => {
      if (list.isFollowing()) pin()
      else if (atEnd()) setFollowing(true)
      settled = { at: performance.now() + SETTLE_MS, range: range() }
    })
    resizes.observe(element)
    for (const child of element.children) resizes.observe(child)

    const listeners = new AbortController()
    const options = { signal: listeners.signal, passive: true, capture: true }
    const leave = () => range() > 0 && setFollowing(false)
    const onScroll = () => {
      const movedUp = element.scrollTop < lastTop
      lastTop = element.scrollTop
      const byReader = dragging || (range() === settled.range && performance.now() > settled.at)
      if (atEnd()) {
        if (!movedUp) setFollowing(true)
      } else if (movedUp && byReader) leave()
      else if (list.isFollowing()) pin()
    }
    const onPointer = ({ type }: Event) => {
      dragging = type === 'pointerdown'
    }
    element.addEventListener('scroll', onScroll, { ...options, capture: false })
    element.addEventListener('pointerdown', onPointer, options)
    window.addEventListener('pointerup', onPointer, options)
    element.addEventListener('touchmove', leave, options)
    function onWheel(event: WheelEvent): void {
      if (event.deltaY < 0) leave()
    }
    element.addEventListener('wheel', onWheel, options)
    element.addEventListener(
      'keydown',
      (event) => ['ArrowUp', 'PageUp', 'Home'].includes(event.key) && leave(),
      options,
    )
    element.addEventListener(
      'click',
      // Opening something must not push it out from under the pointer.
      ({ target }) => target instanceof Element && target.closest('[aria-expanded=false]') && setFollowing(false),
      options,
    )
    return () => {
      resizes.disconnect()
      listeners.abort()
    }
  }, [scroller, list, setFollowing])

  return [following, setFollowing] as const
}
