import { chmodSync, mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { fail, messageOf, ok, type Result } from '#core/result.ts'

const SQLITE_BUSY = 5

export type Lock = { held: true; release(): void } | { held: false }

/** A folder that was restored from a backup, or made by hand, may be open to others. */
function makePrivate(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const { mode, uid } = statSync(folder)
  if (uid === process.getuid?.() && mode & 0o077) chmodSync(folder, mode & 0o700)
}

/**
 * Tries to become the host of the data folder. Node has no file locks of its own; SQLite's work on every
 * system, are not inherited by children, and end with the process however it dies.
 */
export function lockDataFolder(folder: string): Result<Lock> {
  let db: DatabaseSync | undefined
  try {
    makePrivate(folder)
    const opened = new DatabaseSync(join(folder, 'owner.lock'))
    db = opened
    opened.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return ok({ held: true, release: () => opened.close() })
  } catch (error) {
    db?.close()
    if (error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY) return ok({ held: false })
    return fail(`The data folder ${folder} cannot be used (${messageOf(error)}). Check that you may write to it.`)
  }
}
