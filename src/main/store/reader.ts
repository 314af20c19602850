import { existsSync } from 'node:fs'
import { formatOf } from '#adapters/registry.ts'
import type { StoredLine } from '#core/log.ts'
import { ok, type Result } from '#core/result.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { createTranscriptBuilder } from '#core/transcript/builder.ts'
import { compareItemIds, type Item } from '#core/transcript/item.ts'
import { openDatabase } from './database.ts'
import { createItemTable } from './item-table.ts'
import { createLogTable } from './log-table.ts'
import { createSessionTable } from './session-table.ts'
import { createStatements } from './statements.ts'
import { isStale } from './transcripts.ts'

export interface Reader {
  sessions(): SessionRecord[]
  lines(session: string): Iterable<StoredLine[]>
  /** Whole items, in order, those inside steps included. */
  items(session: string): Iterable<Item>
  close(): void
}

const NOTHING_STORED: Reader = { sessions: () => [], lines: () => [], items: () => [], close: () => {} }

/** Reads the database as it is at this moment. It needs no owner, and writes nothing. */
export function openReader(file: string): Result<Reader> {
  if (!existsSync(file)) return ok(NOTHING_STORED)
  const opened = openDatabase(file, 'read')
  if (!opened.ok) return opened
  const db = opened.value
  const sql = createStatements(db)
  const log = createLogTable(sql)
  const items = createItemTable(sql)
  db.exec('BEGIN')
  // The owner may be creating the file this very moment.
  if (!sql.get('SELECT 1 FROM sqlite_schema')) return ok({ ...NOTHING_STORED, close: () => db.close() })

  return ok({
    sessions: createSessionTable(sql).list,
    lines: (session) => log.read(session, 0, log.length(session)),
    *items(session) {
      for (const run of log.runs(session)) {
        const end = run.end ?? log.length(session)
        if (!isStale(run)) {
          yield* items.between(session, run.first, end)
          continue
        }
        const builder = createTranscriptBuilder(formatOf(run.format))
        for (const lines of log.read(session, run.first, end)) for (const line of lines) builder.add(line)
        yield* builder.take().changed.sort((a, b) => compareItemIds(a.id, b.id))
      }
    },
    close: () => db.close(),
  })
}
