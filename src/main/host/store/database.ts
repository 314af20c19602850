import { DatabaseSync } from 'node:sqlite'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { backUp } from './backup.ts'
import { SCHEMA_STEPS } from './schema.ts'

/** Marks the file as ours: "SBOX". */
const APPLICATION_ID = 0x53424f58
/** Only a reader's checkpoint or another program holds the lock, and neither should for long. */
const BUSY_TIMEOUT_MS = 3000
/** The write-ahead log shrinks back to this after a burst. */
const WAL_LIMIT_BYTES = 4 * 1024 * 1024
/** SQLITE_TOOBIG, SQLITE_CONSTRAINT, SQLITE_MISMATCH and SQLITE_RANGE. */
const INVALID_VALUE_CODES = new Set([18, 19, 20, 25])

export function transaction<T>(db: DatabaseSync, work: () => T): T {
  db.exec('BEGIN IMMEDIATE')
  try {
    const value = work()
    db.exec('COMMIT')
    return value
  } catch (error) {
    // SQLite has already rolled back after some errors, a full disk among them.
    if (db.isTransaction) db.exec('ROLLBACK')
    throw error
  }
}

/** Inside a transaction, undoes only this work if it throws. */
export function savepoint(db: DatabaseSync, work: () => void): void {
  db.exec('SAVEPOINT work')
  try {
    work()
  } catch (error) {
    if (db.isTransaction) db.exec('ROLLBACK TO work')
    throw error
  } finally {
    if (db.isTransaction) db.exec('RELEASE work')
  }
}

/** Whether the disk or the file is at fault, as when it is full or locked, and not what was to be written. */
export function isStorageFailure(error: unknown): boolean {
  const code = error instanceof Error && 'errcode' in error ? Number(error.errcode) : undefined
  // The low byte is the primary code.
  return code !== undefined && !INVALID_VALUE_CODES.has(code & 0xff)
}

function pragma(db: DatabaseSync, name: string): number {
  return Number(db.prepare(`PRAGMA ${name}`).get()?.[name])
}

type Access = 'read' | 'write'

/** The schema version, or why this release must not touch the file. */
function inspect(db: DatabaseSync, file: string, access: Access, current: number): Result<number> {
  if (pragma(db, 'schema_version') > 0 && pragma(db, 'application_id') !== APPLICATION_ID) {
    return fail(`${file} is not a Signalbox database, and was left as it is. Move it away to start afresh.`)
  }
  const version = pragma(db, 'user_version')
  if (version > current) {
    return fail(`${file} was written by a newer Signalbox, and was left as it is. Update Signalbox to open it.`)
  }
  if (access === 'read' && version > 0 && version < current) {
    return fail(`${file} was written by an older Signalbox. Open the app once to bring it up to date.`)
  }
  return ok(version)
}

/** All of the steps or none. */
function migrate(db: DatabaseSync, from: number, steps: readonly string[]): void {
  // A step that replaces a table must not cascade into the rows that refer to it.
  db.exec('PRAGMA foreign_keys = OFF')
  transaction(db, () => {
    for (const step of steps.slice(from)) db.exec(step)
    if (db.prepare('PRAGMA foreign_key_check').get()) throw new Error('the upgrade would leave rows without an owner')
    db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${steps.length}`)
  })
  db.exec('PRAGMA foreign_keys = ON')
}

function prepareForWriting(db: DatabaseSync, file: string, version: number, steps: readonly string[]): void {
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

/** Only the owner of the data folder may open it to write. A file that cannot be used is never changed. */
export function openDatabase(file: string, access: Access, steps = SCHEMA_STEPS): Result<DatabaseSync> {
  let db: DatabaseSync | undefined
  try {
    db = new DatabaseSync(file, { readOnly: access === 'read', timeout: BUSY_TIMEOUT_MS })
    const version = inspect(db, file, access, steps.length)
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
