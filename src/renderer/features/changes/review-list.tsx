import { Check } from 'lucide-react'
import { type FocusEvent, type KeyboardEvent, type RefObject, useCallback, useMemo, useRef, useState } from 'react'
import { Virtualizer } from 'virtua'
import { type ListedFile, markOf } from '#core/changes/changes.ts'
import { useAction } from '../../state/actions.ts'
import { FileTree } from '../../ui/file-tree/file-tree.tsx'
import { estimateHeight } from './file-diff.tsx'
import { FileSection } from './file-section.tsx'
import { focusStop } from './stops.ts'
import { usePlace } from './use-place.ts'
import { useRevert } from './use-revert.ts'
import type { Viewed } from './use-viewed.ts'

/** Files that were never drawn count as this tall at most, so that the longest list stays within what can be scrolled. */
const MAX_ESTIMATE_PX = 600
/** How far beyond the view files are read, so that they are there when a scroll reaches them. */
const AHEAD_PX = 600

const always = () => true

interface Props {
  files: ListedFile[]
  viewed: Viewed
  showsTree: boolean
  scroller: RefObject<HTMLDivElement | null>
  /** It stands beside another review, which has the keys. */
  isAside?: boolean
}

function onKeyDown(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event
  const isPlainArrow = (key === 'ArrowDown' || key === 'ArrowUp') && !(ctrlKey || metaKey || altKey || shiftKey)
  if (!isPlainArrow || !(target instanceof Element) || target instanceof HTMLTextAreaElement) return
  event.preventDefault()
  focusStop(target, key === 'ArrowDown' ? 'next' : 'previous')
}

/** Every file in one scroll, of which only those near the view are read and drawn. */
export function ReviewList({ files, viewed, showsTree, scroller, isAside }: Props) {
  const place = usePlace(files, scroller)
  /** The files that the user has opened or closed, by `markOf`. Any other is open unless it is viewed. */
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map())
  const [itemSize] = useState(() => {
    const total = files.reduce((sum, file) => sum + estimateHeight(file), 0)
    return Math.min(MAX_ESTIMATE_PX, Math.round(total / files.length))
  })
  const { paths, byPath, saysIfCommitted } = useMemo(
    () => ({
      paths: files.map(({ path }) => path),
      byPath: new Map(files.map((file) => [file.path, file])),
      saysIfCommitted: files.some(({ uncommitted }) => uncommitted),
    }),
    [files],
  )
  const isViewed = (file: ListedFile) => viewed.marks.has(markOf(file))

  const keepInView = useRef(place.keepInView)
  keepInView.current = place.keepInView
  const onOpen = useCallback((file: ListedFile, open: boolean) => {
    if (!open) keepInView.current(file.path)
    setOpened((all) => new Map(all).set(markOf(file), open))
  }, [])
  const onViewed = useCallback(
    (file: ListedFile, isNowViewed: boolean) => {
      onOpen(file, !isNowViewed)
      viewed.set(file, isNowViewed)
    },
    [onOpen, viewed.set],
  )

  function markCurrent(): void {
    const file = files[place.current]
    if (!file) return
    const wasViewed = isViewed(file)
    onViewed(file, !wasViewed)
    const next = wasViewed ? -1 : files.findIndex((other, index) => index > place.current && !isViewed(other))
    place.goTo(next < 0 ? place.current : next)
  }
  const offer = (action?: () => void) => (isAside ? undefined : action)
  useAction(
    'nextFile',
    offer(() => place.goTo(Math.min(place.current + 1, files.length - 1))),
  )
  useAction(
    'previousFile',
    offer(() => place.goTo(Math.max(place.current - 1, 0))),
  )
  useAction('markViewed', offer(markCurrent))
  useAction('revertFile', offer(useRevert(files[place.current])))

  function onFocus({ target }: FocusEvent): void {
    const path = target.closest<HTMLElement>('[data-path]')?.dataset.path
    if (path !== undefined) place.setCurrent(path)
  }

  function show(path: string): void {
    const file = byPath.get(path)
    if (file) onOpen(file, true)
    place.goTo(paths.indexOf(path), false)
  }

  function treeMark(path: string) {
    const file = byPath.get(path)
    return file && isViewed(file) && <Check className="muted" role="img" aria-label="viewed" />
  }

  return (
    <div className="with-tree">
      {showsTree && (
        <FileTree
          label="Tree of changed files"
          paths={paths}
          current={paths[place.current]}
          startsOpen={always}
          mark={treeMark}
          onChoose={show}
        />
      )}
      {/* biome-ignore lint/a11y/useSemanticElements: it is no form */}
      <div
        ref={scroller}
        className="review-scroll"
        role="group"
        aria-label="Changed files"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        tabIndex={0}
        onKeyDown={onKeyDown}
        onFocus={onFocus}
      >
        <Virtualizer
          ref={place.list}
          data={files}
          itemSize={itemSize}
          bufferSize={AHEAD_PX}
          keepMounted={[place.current]}
          onScroll={place.onScroll}
          onScrollEnd={place.onScroll}
        >
          {(file) => (
            <FileSection
              key={file.path}
              file={file}
              isOpen={opened.get(markOf(file)) ?? !isViewed(file)}
              isViewed={isViewed(file)}
              saysIfCommitted={saysIfCommitted}
              onOpen={onOpen}
              onViewed={onViewed}
            />
          )}
        </Virtualizer>
      </div>
    </div>
  )
}
