import { DatabaseSync } from 'node:sqlite'
import { fail, messageOf, ok, type Result } from '#core/result.ts'

/** Marks the file as ours: "SBOX". */
const APPLICATION_ID = 0x53424f58
/** Only a reader's checkpoint or another program holds the lock, and neither should for long. */
const BUSY_TIMEOUT_MS = 3000
/** The write-ahead log shrinks back to this after a burst. */
const WAL_LIMIT_BYTES = 4 * 1024 * 1024

const itemTable = (table: string, key: string, owners: string) =>
  `CREATE TABLE ${table} (
     ${key} TEXT NOT NULL REFERENCES ${owners} ON DELETE CASCADE, position INTEGER NOT NULL,
     ordinal INTEGER NOT NULL, parent TEXT NOT NULL, kind TEXT NOT NULL, preview TEXT NOT NULL, body BLOB,
     UNIQUE (${key}, position, ordinal)
   ) STRICT;
   CREATE INDEX ${table}_by_parent ON ${table} (${key}, parent, position, ordinal);
   CREATE INDEX ${table}_todos ON ${table} (${key}, position, ordinal) WHERE kind = 'todos';`

/** Step N takes the schema from version N to N + 1. A released step is never edited. */
const MIGRATIONS = [
  `CREATE TABLE sessions (
     id TEXT PRIMARY KEY, agent TEXT NOT NULL, native_id TEXT, folder TEXT NOT NULL, title TEXT NOT NULL,
     mode TEXT NOT NULL, model TEXT, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL,
     archived INTEGER NOT NULL, usage TEXT NOT NULL, failure TEXT, effort TEXT,
     UNIQUE (agent, native_id)
   ) STRICT;
   CREATE TABLE unsent (
     session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, kind TEXT NOT NULL, text TEXT NOT NULL,
     UNIQUE (session, kind)
   ) STRICT;
   CREATE TABLE runs (
     session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, first INTEGER NOT NULL,
     end INTEGER, format TEXT NOT NULL, parser TEXT,
     PRIMARY KEY (session, first)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE log (
     session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, first INTEGER NOT NULL,
     count INTEGER NOT NULL, compressed INTEGER NOT NULL, data BLOB NOT NULL,
     UNIQUE (session, first)
   ) STRICT;
   ${itemTable('items', 'session', 'sessions')}
   CREATE TABLE layers (
     id TEXT PRIMARY KEY, session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, tag TEXT NOT NULL,
     done INTEGER NOT NULL, shown INTEGER NOT NULL,
     UNIQUE (session, tag)
   ) STRICT;
   ${itemTable('layer_items', 'layer', 'layers')}
   CREATE TABLE decisions (
     id INTEGER PRIMARY KEY, session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, ts INTEGER NOT NULL,
     decider TEXT, words TEXT NOT NULL, decision TEXT NOT NULL
   ) STRICT;
   CREATE INDEX decisions_by_session ON decisions (session);
   CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;`,
]

export const SCHEMA_VERSION = MIGRATIONS.length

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

function pragma(db: DatabaseSync, name: string): number {
  return Number(db.prepare(`PRAGMA ${name}`).get()?.[name])
}

/** The schema version, or why this release must not touch the file. */
function inspect(db: DatabaseSync, file: string): Result<number> {
  if (pragma(db, 'schema_version') > 0 && pragma(db, 'application_id') !== APPLICATION_ID) {
    return fail(`${file} is not a Signalbox database, and was left as it is. Move it away to start afresh.`)
  }
  const version = pragma(db, 'user_version')
  if (version <= SCHEMA_VERSION) return ok(version)
  return fail(`${file} was written by a newer Signalbox, and was left as it is. Update Signalbox to open it.`)
}

function prepareForWriting(db: DatabaseSync, version: number): void {
  // Takes effect only in an empty file. It lets a deleted session give its space back.
  if (version === 0) db.exec('PRAGMA auto_vacuum = INCREMENTAL')
  // With a write-ahead log, NORMAL survives any kill of the process, and does not wait for the disk at each commit.
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = ${WAL_LIMIT_BYTES}`)
  if (version === SCHEMA_VERSION) return
  transaction(db, () => {
    for (const step of MIGRATIONS.slice(version)) db.exec(step)
    db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${SCHEMA_VERSION}`)
  })
}

/** Only the owner of the data folder may open it to write. A file that cannot be used is never changed. */
export function openDatabase(file: string, access: 'read' | 'write'): Result<DatabaseSync> {
  let db: DatabaseSync | undefined
  try {
    db = new DatabaseSync(file, { readOnly: access === 'read', timeout: BUSY_TIMEOUT_MS })
    const version = inspect(db, file)
    if (!version.ok) {
      db.close()
      return version
    }
    if (access === 'write') prepareForWriting(db, version.value)
    return ok(db)
  } catch (error) {
    db?.close()
    return fail(
      `${file} could not be opened (${messageOf(error)}), and was left as it is. ` +
        'Check that the disk has room and that no other program is using it, or move it away to start afresh.',
    )
  }
}
