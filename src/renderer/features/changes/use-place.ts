import { type RefObject, useLayoutEffect, useRef, useState } from 'react'
import type { VirtualizerHandle } from 'virtua'
import type { ChangedFile } from '#core/changes/changes.ts'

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
  onScroll(offset: number): void
}

export function usePlace(files: readonly ChangedFile[], scroller: RefObject<HTMLElement | null>): Place {
  const list = useRef<VirtualizerHandle>(null)
  const [chosen, setChosen] = useState<{ path: string; wantsFocus?: boolean }>()
  const top = useRef<{ path: string; index: number; within: number }>(undefined)
  const indexOf = (wanted: string | undefined) => files.findIndex(({ path }) => path === wanted)
  const current = Math.max(0, indexOf(chosen?.path))

  // The current file is always mounted, so its name is there as soon as this render is.
  useLayoutEffect(() => {
    if (!chosen?.wantsFocus) return
    const sections = [...(scroller.current?.querySelectorAll<HTMLElement>('[data-path]') ?? [])]
    const name = sections.find(({ dataset }) => dataset.path === chosen.path)?.querySelector('button')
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
    top.current.index = index
    list.current?.scrollToIndex(index, { offset: top.current.within })
  }, [files])

  return {
    list,
    current,
    setCurrent: (path) => setChosen((was) => (was?.path === path ? was : { path })),

    goTo(index, focus = true) {
      const path = files[index]?.path
      if (path === undefined) return
      setChosen({ path, wantsFocus: focus })
      list.current?.scrollToIndex(index)
    },

    keepInView(path) {
      if (top.current?.path === path && top.current.within > 0) list.current?.scrollToIndex(top.current.index)
    },

    onScroll(offset) {
      if (!list.current) return
      // A pixel further, since a file that was scrolled to may start a fraction below the edge.
      const index = list.current.findItemIndex(offset + 1)
      const last = list.current.findItemIndex(offset + list.current.viewportSize)
      const path = files[index]?.path
      if (path === undefined) return
      top.current = offset > 0 ? { path, index, within: offset - list.current.getItemOffset(index) } : undefined
      if (current >= index && current <= last) return
      // The file that had the focus is about to be unmounted, and the keys must go on scrolling.
      if (document.activeElement?.closest('[data-path]')) scroller.current?.focus({ preventScroll: true })
      setChosen({ path })
    },
  }
}
