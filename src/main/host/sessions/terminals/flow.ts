import type { ScreenUpdate } from '#core/contract/terminal.ts'

/** As much as the page draws in a blink, so that Ctrl+C shows at once. */
export const PAUSE_CHARS = 100_000
/** High, because new output passes through main’s emulator first, and the page must not run dry meanwhile. */
const RESUME_CHARS = 80_000
/** A hidden flood rests this long after each `PAUSE_CHARS`, which holds it under 2 MB a second. */
const HIDDEN_REST_MS = 50
/** A page that acknowledges nothing for this long has hung or gone, and must not hold the program up. */
export const ACKNOWLEDGE_DEADLINE_MS = 5000

export type Viewer = (update: ScreenUpdate) => void

/** Passes output to the viewer, and pauses a program that is ahead of main's emulator or of the page. */
export function createFlow(source: { pause(): void; resume(): void }) {
  let viewer: Viewer | undefined
  let unparsed = 0
  /** Not acknowledged, or with no viewer, drawn since the last rest. */
  let owed = 0
  let paused = false
  let timer: NodeJS.Timeout | undefined

  function update(): void {
    if (!paused && unparsed + owed > PAUSE_CHARS) {
      paused = true
      source.pause()
    } else if (paused && unparsed + owed < RESUME_CHARS) {
      paused = false
      source.resume()
    }
    if (paused && owed > 0) timer ??= setTimeout(stopWaiting, viewer ? ACKNOWLEDGE_DEADLINE_MS : HIDDEN_REST_MS)
  }

  function setOwed(chars: number): void {
    clearTimeout(timer)
    timer = undefined
    owed = chars
    update()
  }

  function watch(next: Viewer | undefined): void {
    viewer = next
    setOwed(0)
  }

  function stopWaiting(): void {
    viewer?.({ type: 'dropped' })
    watch(undefined)
  }

  function send(change: ScreenUpdate): void {
    if (change.type === 'output') owed += change.text.length
    viewer?.(change)
    update()
  }

  return {
    watch,
    send,
    acknowledge: (chars: number) => setOwed(Math.max(owed - chars, 0)),
    received(text: string): void {
      unparsed += text.length
      update()
    },
    drawn(text: string): void {
      unparsed -= text.length
      send({ type: 'output', text })
    },
  }
}
