// On macOS and Windows, every timer that fell due during the machine's sleep fires at the wake. What it waits for has
// slept too, so a deadline is counted in parts, and a sleep of any length uses up only one.

const PARTS = 10

export const timeoutError = (): Error => new DOMException('It ran out of time.', 'TimeoutError')

/** Calls `expire` when the machine has been awake for this long. Gives the function that calls it off. */
export function startDeadline(ms: number, expire: () => void): () => void {
  let left = PARTS
  let timer = setTimeout(count, ms / PARTS)

  function count(): void {
    if (--left === 0) expire()
    else timer = setTimeout(count, ms / PARTS)
  }
  return () => clearTimeout(timer)
}

/** As `AbortSignal.timeout`, by the same count. It keeps no process alive. */
export function deadlineSignal(ms: number): AbortSignal {
  const deadline = new AbortController()

  function count(left: number): void {
    if (left === 0) deadline.abort(timeoutError())
    else AbortSignal.timeout(Math.ceil(ms / PARTS)).addEventListener('abort', () => count(left - 1), { once: true })
  }
  count(PARTS)
  return deadline.signal
}
