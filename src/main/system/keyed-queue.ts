import PQueue from 'p-queue'

/** Runs one job at a time for each key, in the order of arrival. Jobs with other keys run meanwhile. */
export interface KeyedQueue {
  /**
   * The signal ends the wait for a turn, and the promise rejects with its reason. A job that has started keeps its
   * turn until it ends.
   */
  run<T>(key: string, job: () => Promise<T>, signal?: AbortSignal): Promise<T>
  /** Resolves when the jobs so far have ended: those that a job with this key would wait for, or all. */
  settled(key?: string): Promise<void>
}

/** @param conflict Whether the jobs of two different keys must also take turns, as for a folder and one inside it. */
export function createKeyedQueue(conflict: (a: string, b: string) => boolean = () => false): KeyedQueue {
  const queues = new Map<string, PQueue>()

  function queueFor(key: string): PQueue {
    const existing = queues.get(key)
    if (existing) return existing
    const queue = new PQueue({ concurrency: 1 })
    queue.on('idle', () => {
      if (queues.get(key) === queue) queues.delete(key)
    })
    queues.set(key, queue)
    return queue
  }

  /** Not `onIdle`: that also waits for later jobs, which may themselves be waiting for the caller. */
  async function jobsSoFar(matches: (key: string) => boolean): Promise<void> {
    const matching = [...queues].filter(([key]) => matches(key))
    await Promise.all(matching.map(([, queue]) => queue.add(() => {})))
  }

  async function run<T>(key: string, job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted()
    // Given the caller's signal, p-queue would start the next job beside an aborted one that is still running.
    const waiting = new AbortController()
    const stopWaiting = () => waiting.abort(signal?.reason)
    signal?.addEventListener('abort', stopWaiting, { once: true })
    const conflictingJobs = jobsSoFar((other) => other !== key && conflict(key, other))

    async function takeTurn(): Promise<T> {
      await conflictingJobs
      signal?.removeEventListener('abort', stopWaiting)
      signal?.throwIfAborted()
      return job()
    }
    return queueFor(key).add(takeTurn, { signal: waiting.signal })
  }

  return {
    run,
    settled: (key) => jobsSoFar((other) => key === undefined || other === key || conflict(key, other)),
  }
}
