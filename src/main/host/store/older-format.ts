import { DatabaseSync } from 'node:sqlite'
import { runSteps, SCHEMA_STEPS } from './schema.ts'

/** The small tables that a reader needs, of any format. The log and the items are the same in every format. */
const RECORD_TABLES = [
  'sessions',
  'unsent',
  'state',
  'projects',
  'workspaces',
  'batches',
  'workstreams',
  'pull_requests',
  'meters',
  'spending',
]

/** Lets a reader, which may not write, see the records of an older file: it migrates a copy of them in memory. */
export function migratedCopyOf(source: DatabaseSync, version: number): DatabaseSync {
  const copy = new DatabaseSync(':memory:', { enableForeignKeyConstraints: false })
  runSteps(copy, SCHEMA_STEPS.slice(0, version))
  const exists = source.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?')
  for (const table of RECORD_TABLES.filter((name) => exists.get(name))) {
    const select = source.prepare(`SELECT * FROM ${table}`)
    const placeholders = select.columns().map(() => '?')
    const insert = copy.prepare(`INSERT INTO ${table} VALUES (${placeholders.join(', ')})`)
    for (const row of select.iterate()) insert.run(...Object.values(row))
  }
  runSteps(copy, SCHEMA_STEPS.slice(version))
  return copy
}

/** The first version of the schema that has the present search index. */
const INDEXED_SINCE = 5

/** Lets a reader search a file that has an older index: for this connection alone, every item is yet to be indexed. */
export function ignoreOlderIndex(source: DatabaseSync, version: number): void {
  if (version >= INDEXED_SINCE) return
  source.exec(`CREATE TEMP VIEW search_pending AS SELECT session, position, ordinal FROM items;
               CREATE TEMP TABLE search_filters (session, position, ordinal, kind, filter)`)
}
