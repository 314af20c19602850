import type { Statements } from './statements.ts'

/** Work that a migration leaves to the host, because it takes git or the agents' definitions. */
export type UpgradeTask = 'trust-session-folders' | 'move-checkpoint-refs'

/** What migrations have left behind. */
export interface UpgradeTable {
  isDue(task: UpgradeTask): boolean
  markDone(task: UpgradeTask): void
  /** The keys of the records that could not be read, and of which the user has not been told. Each is given once. */
  takeUnreadable(): string[]
}

export function createUpgradeTable(sql: Statements): UpgradeTable {
  return {
    isDue: (task) => sql.get('SELECT 1 FROM upgrade_tasks WHERE name = ?', task) !== undefined,
    markDone: (task) => sql.run('DELETE FROM upgrade_tasks WHERE name = ?', task),

    takeUnreadable() {
      const update = 'UPDATE unreadable_records SET reported = 1 WHERE NOT reported RETURNING key'
      const keys = sql.all<{ key: string }>(update).map(({ key }) => key)
      return [...new Set(keys)].sort()
    },
  }
}
