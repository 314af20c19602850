import type { DatabaseSync } from 'node:sqlite'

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

/** SQLite's primary result code, if the error is one of SQLite's. */
export function primaryCodeOf(error: unknown): number | undefined {
  if (!(error instanceof Error && 'errcode' in error)) return undefined
  return Number(error.errcode) & 0xff
}

/** Whether the disk or the file is at fault, as when it is full or locked, and not what was to be written. */
export function isStorageFailure(error: unknown): boolean {
  const code = primaryCodeOf(error)
  return code !== undefined && !INVALID_VALUE_CODES.has(code)
}
