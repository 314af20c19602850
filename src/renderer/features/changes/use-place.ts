import { type RefObject, useLayoutEffect, useRef, useState } from 'react'
import type { VirtualizerHandle } from 'virtua'
import type { ChangedFile } from '#core/changes/changes.ts'
import { type FilePlace, filesInView, holdInPlace, sectionOf } from './file-places.ts'

/** Where the reader is in the review's scroll. */
export interface Place {
  list: RefObject<VirtualizerHandle | null>
  /** The index of the file that the commands act on: the one last gone to, for as long as it is in view. */
  current: number
  setCurrent(path: string): void
  /** Scrolls to a file, and puts the focus on its name unless `focus` is false. */
  goTo(index: number, focus?: boolean): void
  /** Brings a file's start into view if it is above it. Call it before the file folds away. */
  keepInView(path: string): void
  onScroll(): void
}

export function usePlace(files: readonly ChangedFile[], scroller: RefObject<HTMLElement | null>): Place {
  const list = useRef<VirtualizerHandle>(null)
  const [chosen, setChosen] = useState<{ path: string; wantsFocus?: boolean }>()
  const top = useRef<FilePlace & { index: number }>(undefined)
  const indexOf = (wanted: string | undefined) => files.findIndex(({ path }) => path === wanted)
  const current = Math.max(0, indexOf(chosen?.path))

  /** While a file is being brought to its place, the others that pass through the view do not count. */
  const isHeld = useRef(false)
  const letGo = useRef<() => void>(undefined)
  function scrollTo(index: number, place: FilePlace): void {
    if (!scroller.current) return
    letGo.current?.()
    isHeld.current = true
    top.current = { ...place, index }
    list.current?.scrollToIndex(index, { offset: place.within })
    letGo.current = holdInPlace(scroller.current, place, () => {
      isHeld.current = false
    })
  }

  // The current file is always mounted, so its name is there as soon as this render is.
  useLayoutEffect(() => {
    if (!chosen?.wantsFocus || !scroller.current) return
    const name = sectionOf(scroller.current, chosen.path)?.querySelector('button')
    // It is invisible, and so takes no focus, until the list has measured it.
    let frame = 0
    function focus(): void {
      name?.focus({ preventScroll: true })
      if (name?.isConnected && !name.checkVisibility({ visibilityProperty: true })) frame = requestAnimationFrame(focus)
    }
    focus()
    return () => cancelAnimationFrame(frame)
  }, [chosen, scroller])

  // The list keeps its place by index, so a file that comes or goes above the view would move what is being read.
  useLayoutEffect(() => {
    const index = indexOf(top.current?.path)
    if (!top.current || index < 0 || index === top.current.index) return
    scrollTo(index, top.current)
  }, [files])

  const follow = useRef(() => {})
  follow.current = () => {
    const inView = scroller.current ? filesInView(scroller.current) : []
    const [first] = inView
    if (!first || !scroller.current || isHeld.current) return
    top.current = scroller.current.scrollTop > 0 ? { ...first, index: indexOf(first.path) } : undefined
    if (inView.some(({ path }) => path === files[current]?.path)) return
    // The file that had the focus is about to be unmounted, and the keys must go on scrolling.
    if (document.activeElement?.closest('[data-path]')) scroller.current.focus({ preventScroll: true })
    setChosen({ path: first.path })
  }

  return {
    list,
    current,
    setCurrent: (path) => setChosen((was) => (was?.path === path ? was : { path })),

    goTo(index, focus = true) {
      const path = files[index]?.path
      if (path === undefined) return
      setChosen({ path, wantsFocus: focus })
      scrollTo(index, { path, within: 0 })
    },

    keepInView(path) {
      const [first] = scroller.current ? filesInView(scroller.current) : []
      if (first?.path === path && first.within > 0) scrollTo(indexOf(path), { path, within: 0 })
    },

    // By the next frame the list has drawn the files that were scrolled to.
    onScroll: () => void requestAnimationFrame(() => follow.current()),
  }
}
