// The virtual list remembers heights by index, and they are wrong for a moment after a file has folded, come or gone.
// So where the files are is read from the page.

/** A file that has stayed in place for this many frames has been measured, and so have those around it. */
const STILL_FRAMES = 5
const MAX_FRAMES = 40

/** A file's path, and how far its start lies above the top of the review. */
export interface FilePlace {
  path: string
  within: number
}

const sectionsIn = (scroller: HTMLElement) => [...scroller.querySelectorAll<HTMLElement>('[data-path]')]

export function sectionOf(scroller: HTMLElement, path: string): HTMLElement | undefined {
  return sectionsIn(scroller).find(({ dataset }) => dataset.path === path)
}

/** The files that are in view, from the top. */
export function filesInView(scroller: HTMLElement): FilePlace[] {
  const view = scroller.getBoundingClientRect()
  return sectionsIn(scroller).flatMap((section) => {
    const { top, bottom } = section.getBoundingClientRect()
    // A file that was scrolled to may leave a fraction of a pixel of the one before.
    const isInView = bottom > view.top + 1 && top < view.bottom
    return isInView ? [{ path: section.dataset.path ?? '', within: view.top - top }] : []
  })
}

/** Holds a file in its place while the heights around it settle. Gives the function that lets go. */
export function holdInPlace(scroller: HTMLElement, { path, within }: FilePlace, onReleased: () => void): () => void {
  const released = new AbortController()
  released.signal.addEventListener('abort', onReleased)
  const release = () => released.abort()
  for (const type of ['wheel', 'pointerdown', 'keydown']) {
    scroller.addEventListener(type, release, { signal: released.signal, passive: true })
  }

  function correct(frames: number, stillFrames: number): void {
    if (released.signal.aborted) return
    const before = scroller.scrollTop
    const section = sectionOf(scroller, path)
    if (section)
      scroller.scrollTop += Math.round(
        section.getBoundingClientRect().top - scroller.getBoundingClientRect().top + within,
      )
    const still = scroller.scrollTop === before ? stillFrames + 1 : 0
    if (still < STILL_FRAMES && frames < MAX_FRAMES) requestAnimationFrame(() => correct(frames + 1, still))
    else release()
  }
  requestAnimationFrame(() => correct(1, 0))
  return release
}
