import type { Dismissed } from '#core/inbox/items.ts'
import type { Statements } from './statements.ts'

/** What the user has seen of each session: when they viewed it, and which failure they dismissed. */
export interface SeenTable {
  lastViewed(): string | undefined
  markViewed(session: string, at: number): void
  /** Only those of sessions that have not moved on since. */
  dismissedFailures(): Dismissed
  dismissFailure(session: string, failedAt: number): void
}

export function createSeenTable(sql: Statements): SeenTable {
  return {
    lastViewed() {
      const query = 'SELECT session FROM session_views ORDER BY viewed_at DESC, rowid DESC LIMIT 1'
      return sql.get<{ session: string }>(query)?.session
    },

    markViewed: (session, at) => sql.put('session_views', { session, viewed_at: at }),

    dismissedFailures() {
      const query = `SELECT session, failed_at FROM dismissed_failures
                     JOIN sessions ON id = session AND updated_at = failed_at`
      const rows = sql.all<{ session: string; failed_at: number }>(query)
      return Object.fromEntries(rows.map((row) => [row.session, row.failed_at]))
    },

    dismissFailure: (session, failedAt) => sql.put('dismissed_failures', { session, failed_at: failedAt }),
  }
}
