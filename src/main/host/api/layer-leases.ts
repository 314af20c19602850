import type { Connection } from './connection.ts'

/** A window that is hidden takes no updates. After this long, another that waits for them takes over. */
const PATIENCE_MS = 1000

interface Lease {
  holder: Connection
  /** When the holder last had lines to parse and did nothing about them. Unset while it has caught up. */
  behindSince?: number
}

/** An addon's parser keeps state in a window, so only one window at a time may parse a session's log. */
export interface LayerLeases {
  /** `taken` means that the connection's parser has to start the open run again. */
  claim(session: string, connection: Connection): 'held' | 'taken' | 'refused'
  /** The log has grown. */
  noteLines(session: string): void
  noteProgress(session: string, hasCaughtUp: boolean): void
}

export function createLayerLeases(): LayerLeases {
  const leases = new Map<string, Lease>()

  function askAgainLater(session: string, connection: Connection): void {
    const timer = setTimeout(() => connection.transcripts.add({ session, patches: [] }), PATIENCE_MS)
    connection.hold(`layer timer ${session}`, () => clearTimeout(timer))
  }

  return {
    claim(session, connection) {
      const lease = leases.get(session)
      if (lease?.holder === connection) return 'held'
      if (lease?.holder.transcripts.isWatching(session)) {
        if (lease.behindSince === undefined) return 'refused'
        if (performance.now() - lease.behindSince < PATIENCE_MS) {
          askAgainLater(session, connection)
          return 'refused'
        }
      }
      lease?.holder.release(`layer ${session}`)
      leases.set(session, { holder: connection, behindSince: performance.now() })
      connection.hold(`layer ${session}`, () => leases.delete(session))
      return 'taken'
    },

    noteLines(session) {
      const lease = leases.get(session)
      if (lease) lease.behindSince ??= performance.now()
    },

    noteProgress(session, hasCaughtUp) {
      const lease = leases.get(session)
      if (lease) lease.behindSince = hasCaughtUp ? undefined : performance.now()
    },
  }
}
