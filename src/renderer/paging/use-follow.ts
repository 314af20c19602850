import { type RefObject, useCallback, useLayoutEffect, useState } from 'react'

/** This near the end counts as at the end. */
const END_PX = 8

interface Followed {
  isFollowing(): boolean
  setFollowing(next: boolean): void
  get(): { hasNewer: boolean }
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
    const atEnd = () => range() - element.scrollTop <= END_PX && !list.get().hasNewer
    let pinnedRange = -1
    let lastTop = 0

    const resizes = new ResizeObserver(() => {
      if (list.isFollowing()) element.scrollTop = element.scrollHeight
      else if (atEnd()) setFollowing(true)
      pinnedRange = range()
    })
    resizes.observe(element)
    for (const child of element.children) resizes.observe(child)

    const listeners = new AbortController()
    const options = { signal: listeners.signal, passive: true, capture: true }
    const leave = () => range() > 0 && setFollowing(false)
    element.addEventListener(
      'scroll',
      (event) => {
        if (event.target !== element) return
        const movedUp = element.scrollTop < lastTop
        lastTop = element.scrollTop
        if (atEnd() && !movedUp) setFollowing(true)
        // The list also scrolls by itself when it measures rows, but then its range has changed.
        else if (!atEnd() && movedUp && range() === pinnedRange) leave()
      },
      options,
    )
    element.addEventListener('wheel', (event) => event.deltaY < 0 && leave(), options)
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
