import { existsSync } from 'node:fs'
import type { Meter } from '#core/accounts/limits.ts'
import type { PullRequest } from '#core/forge/pull-request.ts'
import type { StoredLine } from '#core/log.ts'
import { ok, type Result } from '#core/result.ts'
import type { SearchQuery } from '#core/search/query.ts'
import type { SessionSummary } from '#core/session/session.ts'
import type { Item } from '#core/transcript/item.ts'
import type { UsageRow } from '#core/usage/usage.ts'
import type { Batch } from '#core/workstreams/batch.ts'
import type { Bundle } from '../../system/bundle.ts'
import { createBatchTable } from './batch-table.ts'
import { openDatabase, versionOf } from './database.ts'
import { createItemTable, type Nested } from './item-table.ts'
import { createLogTable, type Run } from './log-table.ts'
import { createMeterTable } from './meter-table.ts'
import { ignoreOlderIndex, migratedCopyOf } from './older-format.ts'
import { createPullRequestTable } from './pull-request-table.ts'
import { createRunBuilders } from './run-builders.ts'
import { SCHEMA_STEPS } from './schema.ts'
import { createScratchItems } from './scratch-items.ts'
import { createFinder, type Search } from './search/finder.ts'
import { createSessionTable } from './session-table.ts'
import { createSpendingTable } from './spending-table.ts'
import { createStatements } from './statements.ts'

export interface Reader {
  /** Newest first. */
  sessions(): SessionSummary[]
  /** Oldest first, and as they were last stored. */
  batches(): Batch[]
  /** By their holder, and as they were last stored. */
  pullRequests(): Map<string, PullRequest>
  meters(): Meter[]
  spending(since?: string): UsageRow[]
  lines(session: string): Iterable<StoredLine[]>
  /** The same, run by run. */
  runs(session: string): { format: string; agent?: string; lines: Iterable<StoredLine[]> }[]
  /** Whole items, in order, those inside steps included. */
  items(session: string): Iterable<Item>
  /** The same, with those inside a step straight after it. */
  tree(session: string): Iterable<Nested>
  search(query: SearchQuery): Search
  close(): void
}

const NOTHING_STORED: Reader = {
  sessions: () => [],
  batches: () => [],
  pullRequests: () => new Map(),
  meters: () => [],
  spending: () => [],
  lines: () => [],
  runs: () => [],
  items: () => [],
  tree: () => [],
  async *search() {},
  close: () => {},
}

/** Reads the database as it is at this moment. It needs no host, and writes nothing. Addons' parsers need `bundle`. */
export function openReader(file: string, bundle?: Pick<Bundle, 'script'>): Result<Reader> {
  if (!existsSync(file)) return ok(NOTHING_STORED)
  const opened = openDatabase(file, 'read')
  if (!opened.ok) return opened
  const db = opened.value
  const sql = createStatements(db)
  const log = createLogTable(sql)
  const items = createItemTable(sql)
  db.exec('BEGIN')
  // The host may be creating the file this very moment.
  if (!sql.get('SELECT 1 FROM sqlite_schema')) return ok({ ...NOTHING_STORED, close: () => db.close() })

  const version = versionOf(db)
  const copy = version < SCHEMA_STEPS.length ? migratedCopyOf(db, version) : undefined
  ignoreOlderIndex(db, version)
  const records = copy ? createStatements(copy) : sql
  const sessions = createSessionTable(records).list
  const endOf = (run: Run) => run.end ?? log.length(run.session)
  const builders = createRunBuilders(records, { script: bundle?.script('parser-worker') })
  const { isStale } = builders
  const scratch = createScratchItems(log, builders)
  const itemsOf = (run: Run) => (isStale(run) ? scratch.replay(run, endOf(run)) : items)

  /** All else of an open run is stored, so however long it is, only these are kept in memory. */
  function growingIn(run: Run): Item[] {
    const builder = builders.open(run)
    for (const lines of log.read(run.session, run.first, endOf(run))) {
      builder.add(lines)
      builder.take()
    }
    builder.close()
    return builder.growing()
  }

  const search = createFinder(db, sql, {
    sessions,
    *parts(session, sieve) {
      for (const run of log.runs(session).reverse()) {
        if (run.end !== null && isStale(run)) {
          const replayed = itemsOf(run)
          const ids = Array.from(replayed.between(session, run.first, endOf(run)), ({ id }) => id)
          yield { candidates: ids.reverse(), whole: replayed.view(session, []).whole }
        } else {
          const growing = run.end === null ? growingIn(run) : []
          const candidates = sieve({ session, from: run.first, to: endOf(run), growing })
          yield { candidates, whole: items.view(session, growing).whole }
        }
      }
    },
  })

  return ok({
    sessions,
    search,
    batches: createBatchTable(records).list,
    pullRequests: createPullRequestTable(records).all,
    meters: createMeterTable(records).list,
    spending: createSpendingTable(records).list,
    lines: (session) => log.read(session, 0, log.length(session)),
    runs: (session) => log.runs(session).map((run) => ({ ...run, lines: log.read(session, run.first, endOf(run)) })),
    *items(session) {
      for (const run of log.runs(session)) yield* itemsOf(run).between(session, run.first, endOf(run))
    },
    *tree(session) {
      for (const run of log.runs(session)) yield* itemsOf(run).tree(session, run.first, endOf(run))
    },
    close() {
      scratch.close()
      builders.close()
      copy?.close()
      db.close()
    },
  })
}
