// The arrow keys move the focus through a review, from stop to stop: a file's name, a line, a fold.

export const SCROLLER = '.review-scroll'

const STOP = '[data-stop]'

/** Focuses the stop after or before an element of a review. From the review itself, that is the first stop in view. */
export function focusStop(from: Element, direction: 'next' | 'previous', options?: FocusOptions): void {
  const scroller = from.closest(SCROLLER)
  if (!scroller) return
  const stops = [...scroller.querySelectorAll<HTMLElement>(STOP)]
  const { top } = scroller.getBoundingClientRect()
  const liesThere = (position: number) => (stop: Element) => from.compareDocumentPosition(stop) & position
  let target: HTMLElement | undefined
  if (from === scroller) target = stops.find((stop) => stop.getBoundingClientRect().top >= top)
  else if (direction === 'next') target = stops.find(liesThere(Node.DOCUMENT_POSITION_FOLLOWING))
  else target = stops.findLast(liesThere(Node.DOCUMENT_POSITION_PRECEDING))

  // A plain focus would put a line that is just out of sight in the middle of the view.
  target?.focus({ preventScroll: true })
  if (!options?.preventScroll) target?.scrollIntoView({ block: 'nearest' })
}
