import type { Listener } from '../../processes/listeners.ts'

/** A server is reachable about as soon as it says that it is ready. */
const LOOK_MS = 300
/** How long after the work has ended a server that it started may still come up. */
const LINGER_MS = 30_000
/** At rest, only a sandbox that has had a server is looked at, and only this often. */
const RESTING_LOOK_MS = 3000

/** Keeps one confined process's ports joined to the machine's. */
export interface PortWatch {
  /** Joins them now, and ends a rest. It never rejects. */
  look(): Promise<void>
  stop(): void
}

interface WatchCallbacks {
  /** Gives the servers inside. */
  join(): Promise<Listener[]>
  onServers(servers: Listener[]): void
  /** While nothing is at work and nothing has served, no ports are looked for. */
  isAtWork(): boolean
}

/** All watches keep one beat, so forty resting agents wake the host no more often than one. */
const atNextBeat = (tick: () => void, ms: number) => setTimeout(tick, ms - (performance.now() % ms) + 1).unref()

export function watchPorts({ join, onServers, isAtWork }: WatchCallbacks): PortWatch {
  let workedAt = performance.now()
  let hasServed = false
  let looking = Promise.resolve()
  let isStopped = false
  let timer = atNextBeat(tick, LOOK_MS)

  function joinNow(): Promise<void> {
    looking = looking.then(async () => {
      // An enclosure that is still starting, or has just ended, has no servers.
      const servers = await join().catch(() => [])
      hasServed ||= servers.length > 0
      if (!isStopped) onServers(servers)
    })
    return looking
  }

  async function tick(): Promise<void> {
    if (isAtWork()) workedAt = performance.now()
    const isResting = performance.now() - workedAt > LINGER_MS
    if (!isResting || hasServed) await joinNow()
    tickIn(isResting ? RESTING_LOOK_MS : LOOK_MS)
  }

  function tickIn(ms: number): void {
    clearTimeout(timer)
    if (!isStopped) timer = atNextBeat(tick, ms)
  }

  return {
    look() {
      tickIn(LOOK_MS)
      return joinNow()
    },
    stop() {
      isStopped = true
      clearTimeout(timer)
      onServers([])
    },
  }
}
