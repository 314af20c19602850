import { setTimeout as delay } from 'node:timers/promises'

/** Edits come in bursts, and one look serves a burst. */
const MIN_REST_MS = 400
/** In a repository where a look is slow, looking takes a fifth of the time at most. */
const REST_PER_WORK = 4

/** Does some work when asked, one run at a time and with a rest after each. Requests made meanwhile share the next run. */
export function paced(work: () => Promise<void>, stop: AbortSignal) {
  let next: Promise<void> | undefined
  let last = Promise.resolve()
  let restUntil = 0

  async function run(): Promise<void> {
    await delay(Math.max(0, restUntil - performance.now()), undefined, { signal: stop }).catch(() => {})
    next = undefined
    if (stop.aborted) return
    const started = performance.now()
    await work()
    const ended = performance.now()
    restUntil = ended + Math.max(MIN_REST_MS, REST_PER_WORK * (ended - started))
  }

  return {
    request(): void {
      next ??= last.then(run)
      last = next
    },
    /** Resolves when every request made so far is served. */
    settled: () => last,
  }
}
