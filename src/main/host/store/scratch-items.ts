import { DatabaseSync } from 'node:sqlite'
import { formatOf } from '#adapters/registry.ts'
import { createTranscriptBuilder } from '#core/transcript/builder.ts'
import { createItemTable, type ItemTable } from './item-table.ts'
import type { LogTable, Run } from './log-table.ts'
import { itemTable } from './migrations/format-1.ts'
import { createStatements } from './statements.ts'

/**
 * Where a reader, which may not write, makes the items of a run whose stored ones cannot be trusted. SQLite moves a
 * nameless database to a temporary file as it grows, so a long run takes no more memory than a short one.
 */
export function createScratchItems(log: LogTable) {
  let scratch: { db: DatabaseSync; items: ItemTable } | undefined

  function open() {
    const db = new DatabaseSync('', { enableForeignKeyConstraints: false })
    db.exec(`PRAGMA journal_mode = MEMORY; ${itemTable('items', 'session', 'sessions')} BEGIN`)
    return { db, items: createItemTable(createStatements(db)) }
  }

  return {
    replay({ session, format, first }: Run, end: number): ItemTable {
      scratch ??= open()
      const builder = createTranscriptBuilder(formatOf(format))
      for (const lines of log.read(session, first, end)) {
        for (const line of lines) builder.add(line)
        scratch.items.saveChanges(session, builder.take())
      }
      scratch.items.saveChanges(session, { changed: builder.growing(), grown: [] })
      return scratch.items
    },
    close: () => scratch?.db.close(),
  }
}
