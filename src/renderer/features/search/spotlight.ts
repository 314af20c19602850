import { getDefaultStore } from 'jotai'
import { fold } from '#core/search/match.ts'
import type { ItemId } from '#core/transcript/item.ts'
import { bridge } from '../../state/bridge.ts'
import { promptSent } from '../composer/draft.ts'
import { drawnMatches, drawnTarget, scrollToRange } from './drawn-matches.ts'
import { excerptAtom, pathOf, type Target } from './find.ts'

/** A card gets this long to load and draw the match before an excerpt stands in for it. */
const CARD_MS = 200

const store = getDefaultStore()

export interface Stage {
  /** The transcript, with its find bar and its list. */
  root: HTMLElement
  /** Returns the id of the row at or before an item once that is loaded, and has it drawn. */
  seek(item: ItemId): ItemId | undefined
  leaveEnd(): void
}

function contentsOf(mark: Element | null): Range | undefined {
  if (!mark?.firstChild) return undefined
  const range = new Range()
  range.selectNodeContents(mark.firstChild)
  return range
}

/**
 * Marks a text wherever the transcript draws it. It holds the target on screen while rows load and are measured,
 * until the reader takes over. Returns the function that ends it.
 */
export function spotlight({ root, seek, leaveEnd }: Stage, text: string, target: Target | null): () => void {
  const needle = fold(text)
  const listeners = new AbortController()
  let holding = true
  let frame = 0
  let waiting: ReturnType<typeof setTimeout> | undefined

  const isDrawn = (id: ItemId) => root.querySelector(`[data-item="${id}"]`) !== null

  /** The innermost step around the target that is drawn. */
  function containerOf({ hit }: Target): ItemId | undefined {
    const [outermost = hit.item, ...inner] = pathOf(hit)
    const row = seek(outermost)
    return row === undefined ? undefined : [row, ...(row === outermost ? inner : [])].findLast(isDrawn)
  }

  async function showExcerpt(wanted: Target): Promise<void> {
    const { hit, nth } = wanted
    const found = await bridge.matchExcerpt({ session: hit.session, item: hit.item, text, nth })
    const under = listeners.signal.aborted || !holding ? undefined : containerOf(wanted)
    // An item that changed may have lost the match, and is not asked about again.
    if (!found.ok || !found.value) return
    if (under) store.set(excerptAtom, { under, excerpt: found.value })
    waiting = undefined
    schedule()
  }

  function hold(wanted: Target, drawn: Range | undefined, shown: Range | undefined): void {
    const container = containerOf(wanted)
    if (drawn) {
      clearTimeout(waiting)
      waiting = undefined
      store.set(excerptAtom, null)
    } else if (container && store.get(excerptAtom)?.under !== container)
      waiting ??= setTimeout(showExcerpt, CARD_MS, wanted)
    if (shown && scrollToRange(shown, root)) leaveEnd()
  }

  function paint(): void {
    frame = 0
    const ranges = drawnMatches(root, needle)
    const drawn = target ? drawnTarget(ranges, target) : undefined
    const shown = drawn ?? contentsOf(root.querySelector('.excerpt mark'))
    CSS.highlights.set('match', new Highlight(...ranges.filter((range) => range !== drawn)))
    CSS.highlights.set('current-match', shown ? new Highlight(shown) : new Highlight())
    if (target && holding) hold(target, drawn, shown)
  }

  function schedule(): void {
    if (!listeners.signal.aborted) frame ||= requestAnimationFrame(paint)
  }

  function letGo(event?: Event): void {
    if (!(event?.target instanceof Element && event.target.closest('.find-bar'))) holding = false
  }

  const changes = new MutationObserver(schedule)
  // A virtual list places its rows by their style.
  changes.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['style'] })
  const options = { signal: listeners.signal, capture: true, passive: true }
  function onScroll(): void {
    if (holding) schedule()
  }
  root.addEventListener('scroll', onScroll, options)
  for (const type of ['wheel', 'pointerdown', 'keydown', 'touchmove']) root.addEventListener(type, letGo, options)
  const unsubscribe = promptSent.subscribe(() => letGo())
  schedule()

  return () => {
    listeners.abort()
    changes.disconnect()
    unsubscribe()
    cancelAnimationFrame(frame)
    clearTimeout(waiting)
    CSS.highlights.delete('match')
    CSS.highlights.delete('current-match')
    store.set(excerptAtom, null)
  }
}
