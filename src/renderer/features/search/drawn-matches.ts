import { matchesIn } from '#core/search/match.ts'
import type { Target } from './find.ts'

/** Signalbox's own words and figures, which are no part of what was said. */
const FURNITURE = '.line-number, .step-verb, .step-outcome, .pane-tools, .button, .visually-hidden, .excerpt'
/** A match does not reach out of one of these. */
const BLOCKS = 'div, p, pre, li, td, th, dt, dd, h1, h2, h3, h4, h5, h6, button'
/** More than a screen can show, however short the needle. */
const MAX_RANGES = 20_000
/** A match is brought this far inside the edge of what scrolls. */
const MARGIN_PX = 4

/** The text nodes under an element, in runs that read as one text. */
function* runsIn(root: Element): Generator<Text[]> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.matches(FURNITURE) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  )
  let run: Text[] = []
  let block: Element | null | undefined
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (!(node instanceof Text)) continue
    const own = node.parentElement?.closest(BLOCKS)
    if (own !== block) {
      yield run
      run = []
      block = own
    }
    run.push(node)
  }
  yield run
}

/** Where the items that are drawn have a folded needle, whatever colours or links cut their text into. */
export function drawnMatches(root: Element, needle: string): Range[] {
  const ranges: Range[] = []
  for (const nodes of runsIn(root)) {
    if (!nodes[0]?.parentElement?.closest('[data-item]')) continue
    let index = 0
    let passed = 0
    /** The offsets are in rising order. */
    function pointAt(place: number, reach: 0 | 1): [Node, number] {
      for (let node = nodes[index]; node; node = nodes[++index]) {
        if (place + reach <= passed + node.length) return [node, place - passed]
        passed += node.length
      }
      return [root, 0]
    }
    for (const [start, end] of matchesIn(nodes.map(({ data }) => data).join(''), needle)) {
      const range = new Range()
      range.setStart(...pointAt(start, 1))
      range.setEnd(...pointAt(end, 0))
      if (ranges.push(range) === MAX_RANGES) return ranges
    }
  }
  return ranges
}

const around = (range: Range, selector: string) => range.startContainer.parentElement?.closest(selector)

/** Whether an ellipsis or a fold hides the match. What can be scrolled to is not hidden. */
function isCutOff(range: Range): boolean {
  const { right, bottom, width } = range.getBoundingClientRect()
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    const { overflow } = getComputedStyle(box)
    if (/auto|scroll/.test(overflow)) break
    const edge = box.getBoundingClientRect()
    if (overflow !== 'visible' && (right > edge.right + 1 || bottom > edge.bottom + 1)) return true
  }
  return width === 0
}

/** The target among the drawn matches. Only an item that draws all of its matches can tell which one that is. */
export function drawnTarget(ranges: readonly Range[], { hit, nth }: Target): Range | undefined {
  const own = ranges.filter((range) => around(range, '[data-item]')?.getAttribute('data-item') === hit.item)
  // A card may repeat its title.
  const inCard = own.filter((range) => !around(range, '.step-line'))
  const range = [inCard, own].find(({ length }) => length === hit.matches)?.[nth]
  return range && !isCutOff(range) ? range : undefined
}

/** Scrolls each box around a match that does not show it, up to the list. Says whether any had to move. */
export function scrollToRange(range: Range, list: Element): boolean {
  let moved = false
  for (let box = range.startContainer.parentElement; box && list.contains(box); box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue
    const [match] = range.getClientRects()
    if (!match) break
    const edge = box.getBoundingClientRect()
    const { scrollTop, scrollLeft } = box
    if (match.top < edge.top + MARGIN_PX || match.bottom > edge.bottom - MARGIN_PX) {
      box.scrollTop += match.top - edge.top - (edge.height - match.height) / 2
    }
    if (match.left < edge.left || match.right > edge.right) box.scrollLeft += match.left - edge.left - edge.width / 4
    moved ||= box.scrollTop !== scrollTop || box.scrollLeft !== scrollLeft
  }
  return moved
}
