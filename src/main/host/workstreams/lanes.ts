export type Lanes = ReturnType<typeof createLanes>

/** Lets one piece of work at a time through each lane, in the order of arrival. */
export function createLanes() {
  const lasts = new Map<string, Promise<unknown>>()

  /** The signal ends the wait for the lane, and rejects with its reason. */
  return async function inLane<T>(lane: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const before = Promise.resolve(lasts.get(lane))
    const [left, given] = [Promise.withResolvers<void>(), Promise.withResolvers<unknown>()]
    const mine = before.then(() => left.promise)
    lasts.set(lane, mine)
    void mine.then(() => lasts.get(lane) === mine && lasts.delete(lane))
    signal?.addEventListener('abort', given.resolve, { once: true })
    try {
      if (!signal?.aborted) await Promise.race([before, given.promise])
      signal?.throwIfAborted()
      return await work()
    } finally {
      left.resolve()
    }
  }
}
