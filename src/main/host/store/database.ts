import { DatabaseSync } from 'node:sqlite'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { backUp } from './backup.ts'
import { runSteps, SCHEMA_STEPS, type SchemaStep } from './schema.ts'
import { transaction } from './transaction.ts'

/** Marks the file as ours: "SBOX". */
const APPLICATION_ID = 0x53424f58
/** Only a reader's checkpoint or another program holds the lock, and neither should for long. */
const BUSY_TIMEOUT_MS = 3000
/** The write-ahead log shrinks back to this after a burst. */
const WAL_LIMIT_BYTES = 4 * 1024 * 1024

function pragma(db: DatabaseSync, name: string): number {
  return Number(db.prepare(`PRAGMA ${name}`).get()?.[name])
}

export const versionOf = (db: DatabaseSync): number => pragma(db, 'user_version')

type Access = 'read' | 'write'

/** The schema version, or why this release must not touch the file. */
function inspect(db: DatabaseSync, file: string, current: number): Result<number> {
  if (pragma(db, 'schema_version') > 0 && pragma(db, 'application_id') !== APPLICATION_ID) {
    return fail(`${file} is not a Signalbox database, and was left as it is. Move it away to start afresh.`)
  }
  const version = versionOf(db)
  if (version > current) {
    return fail(`${file} was written by a newer Signalbox, and was left as it is. Update Signalbox to open it.`)
  }
  return ok(version)
}

const countOrphans = (db: DatabaseSync): number => db.prepare('PRAGMA foreign_key_check').all().length

/** All of the steps or none. */
function migrate(db: DatabaseSync, from: number, steps: readonly SchemaStep[]): void {
  // A step that replaces a table must not cascade into the rows that refer to it.
  db.exec('PRAGMA foreign_keys = OFF')
  transaction(db, () => {
    // Another program may have left some, and those must not keep the app from starting.
    const orphans = countOrphans(db)
    runSteps(db, steps.slice(from))
    if (countOrphans(db) > orphans) throw new Error('the upgrade would leave rows without an owner')
    // Gives back the space of the tables that were replaced.
    db.exec('PRAGMA incremental_vacuum')
    db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${steps.length}`)
  })
  db.exec('PRAGMA foreign_keys = ON')
}

function prepareForWriting(db: DatabaseSync, file: string, version: number, steps: readonly SchemaStep[]): void {
  // Takes effect only in an empty file. It lets a deleted session give its space back.
  if (version === 0) db.exec('PRAGMA auto_vacuum = INCREMENTAL')
  // With a write-ahead log, NORMAL survives any kill of the process, and does not wait for the disk at each commit.
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = ${WAL_LIMIT_BYTES}`)
  // A file that is locked or read-only opens without complaint, so this finds out now.
  transaction(db, () => {})
  if (version === steps.length) return
  if (version > 0) backUp(db, `${file}.v${version}.backup`)
  migrate(db, version, steps)
}

/** Only the host may open it to write, which also migrates it. A file that cannot be used is never changed. */
export function openDatabase(file: string, access: Access, steps = SCHEMA_STEPS): Result<DatabaseSync> {
  let db: DatabaseSync | undefined
  try {
    db = new DatabaseSync(file, { readOnly: access === 'read', timeout: BUSY_TIMEOUT_MS })
    const version = inspect(db, file, steps.length)
    if (!version.ok) {
      db.close()
      return version
    }
    if (access === 'write') prepareForWriting(db, file, version.value, steps)
    return ok(db)
  } catch (error) {
    db?.close()
    return fail(
      `${file} could not be opened (${messageOf(error)}), and was left as it is. ` +
        'Check that the disk has room and that no other program is using it, or move it away to start afresh.',
    )
  }
}
