import { DatabaseSync } from 'node:sqlite'
import { createItemTable, type ItemTable } from './item-table.ts'
import type { LogTable, Run } from './log-table.ts'
import { itemTable } from './migrations/format-1.ts'
import type { RunBuilders } from './run-builders.ts'
import { createStatements } from './statements.ts'

/**
 * Where a reader, which may not write, makes the items of a run whose stored ones cannot be trusted. SQLite moves a
 * nameless database to a temporary file as it grows, so a long run takes no more memory than a short one.
 */
export function createScratchItems(log: LogTable, builders: RunBuilders) {
  let scratch: { db: DatabaseSync; items: ItemTable } | undefined

  function open() {
    const db = new DatabaseSync('', { enableForeignKeyConstraints: false })
    db.exec(`PRAGMA journal_mode = MEMORY; ${itemTable('items', 'session', 'sessions')} BEGIN`)
    return { db, items: createItemTable(createStatements(db)) }
  }

  return {
    replay(run: Run, end: number): ItemTable {
      const { session, first } = run
      scratch ??= open()
      const builder = builders.open(run)
      for (const lines of log.read(session, first, end)) {
        builder.add(lines)
        scratch.items.saveChanges(session, builder.take())
      }
      scratch.items.saveChanges(session, { changed: builder.growing(), grown: [] })
      builder.close()
      return scratch.items
    },
    close: () => scratch?.db.close(),
  }
}
