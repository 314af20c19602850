import { bridge } from './bridge.ts'

/** Soon enough to feel live. */
const POLL_MS = 2000
/** Where git is slow, the pause between two polls is this many times as long as the last poll took. */
const REST_FACTOR = 4
/** A failure that lasts longer, such as that a folder is no repository, stays until something changes. */
const MAX_RETRIES = 3

interface Question<Answer> {
  ask(): Promise<Answer>
  onAnswer?(answer: Answer): void
  /** Is called on a timer, and the question is repeated whenever it says yes. Without it there is no timer. */
  isDue?(): Promise<boolean>
  /** Such an answer is asked for again on that timer, due or not. */
  isFailure?(answer: Answer): boolean
  /** The shortest pause of that timer. */
  everyMs?: number
}

export interface Poller {
  askNow(): Promise<void>
  askSoon(): void
  end(): void
}

/** An `isDue` for a question about a session's workspace: it says whether anything there may have changed since its last call. */
export function whenChanged(session: string): () => Promise<boolean> {
  let known: string | undefined
  return async () => {
    const before = known
    const mark = await bridge.changeMark({ session })
    known = mark.ok ? mark.value : undefined
    return known === undefined || known !== before
  }
}

/** Repeats a costly request: one at a time, and never while the window is hidden. */
export function createPoller<Answer>({ ask, onAnswer, isDue, isFailure, everyMs = POLL_MS }: Question<Answer>): Poller {
  const ending = new AbortController()
  let timer: ReturnType<typeof setTimeout> | undefined
  let asking = false
  /** Something has changed since the last request was sent. */
  let stale = false
  let failuresInARow = 0

  function wait(ms: number): void {
    clearTimeout(timer)
    timer = setTimeout(askIfDue, ms)
  }

  async function askIfDue(): Promise<void> {
    timer = undefined
    if (document.hidden) return
    const isRetry = failuresInARow > 0 && failuresInARow <= MAX_RETRIES
    const due = stale || isRetry || (await isDue?.())
    if (ending.signal.aborted) return
    if (due) await askNow()
    else if (!asking) wait(everyMs)
  }

  async function askNow(): Promise<void> {
    clearTimeout(timer)
    timer = undefined
    stale = asking
    if (asking || document.hidden) return
    asking = true
    const started = performance.now()
    const answer = await ask()
    asking = false
    if (ending.signal.aborted) return
    onAnswer?.(answer)
    failuresInARow = isFailure?.(answer) ? failuresInARow + 1 : 0
    const rest = REST_FACTOR * (performance.now() - started)
    if (stale) wait(Math.min(rest, POLL_MS))
    else if (isDue) wait(Math.max(rest, everyMs))
  }

  document.addEventListener('visibilitychange', askNow, { signal: ending.signal })
  // A network drive does not report what another machine has changed.
  if (isDue) addEventListener('focus', askNow, { signal: ending.signal })
  return {
    askNow,
    askSoon(): void {
      stale = true
      if (!asking && timer === undefined) wait(POLL_MS)
    },
    end(): void {
      ending.abort()
      clearTimeout(timer)
    },
  }
}
