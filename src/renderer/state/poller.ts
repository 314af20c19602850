/** Soon enough to feel live. */
const POLL_MS = 2000
/** Where git is slow, the pause between two polls is this many times as long as the last poll took. */
const REST_FACTOR = 4

interface Question<Answer> {
  ask(): Promise<Answer>
  onAnswer(answer: Answer): void
  /** Whether to poll on a timer too. */
  live: boolean
}

/** Repeats a costly request: one at a time, and never while the window is hidden. */
export function createPoller<Answer>({ ask, onAnswer, live }: Question<Answer>) {
  let timer: ReturnType<typeof setTimeout> | undefined
  let asking = false
  /** Something has changed since the current request was sent. */
  let stale = false
  let ended = false

  async function askNow(): Promise<void> {
    clearTimeout(timer)
    timer = undefined
    stale = asking
    if (asking || document.hidden) return
    asking = true
    const started = performance.now()
    const answer = await ask()
    asking = false
    if (ended) return
    onAnswer(answer)
    const rest = REST_FACTOR * (performance.now() - started)
    if (stale) timer = setTimeout(askNow, Math.min(rest, POLL_MS))
    else if (live) timer = setTimeout(askNow, Math.max(rest, POLL_MS))
  }

  document.addEventListener('visibilitychange', askNow)
  return {
    askNow,
    askSoon(): void {
      if (asking) stale = true
      else timer ??= setTimeout(askNow, POLL_MS)
    },
    end(): void {
      ended = true
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', askNow)
    },
  }
}
