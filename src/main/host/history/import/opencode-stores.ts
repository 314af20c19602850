import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { DatabaseSync, type SQLOutputValue } from 'node:sqlite'
import { type OpencodeMessage, opencodeMessage } from '#adapters/opencode/history.ts'
import { isRecord, parseJson } from '#core/json.ts'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { isMissing } from '../../../system/files/folder.ts'
import { type JsonRecord, readJsonRecords } from './json-file.ts'
import { recordAt } from './told-source.ts'

/** A message, or in `at` the reason why there is none. */
interface StoredMessage {
  at: JsonRecord
  message?: OpencodeMessage
}

/** Where opencode keeps its conversations. Each list is in the order of writing. */
export interface OpencodeStore {
  sessions(): Promise<JsonRecord[]>
  messages(session: string): Promise<StoredMessage[]>
  parts(message: string): AsyncIterable<JsonRecord>
  /** Differs once the messages of a session or its subagents have changed. The older folder has no quick way to tell. */
  stampOf?(session: string): string
  /** About how much there is. */
  bytes(): Promise<number>
  close(): void
}

const BUSY_MS = 1000
/** The older folder has a file for every part, and measuring each would take as long as reading it. */
const BYTES_PER_OLDER_SESSION = 200_000

/** SQLite knows a value's length without reading it. */
const STAMP = `
  WITH RECURSIVE family (id) AS (VALUES (?) UNION SELECT session.id FROM session JOIN family ON parent_id = family.id),
    messages AS (SELECT id, time_updated, octet_length(data) AS bytes FROM message WHERE session_id IN family)
  SELECT count(*), total(time_updated), total(bytes) FROM messages
  UNION ALL SELECT count(*), total(time_updated), total(octet_length(data)) FROM part
    WHERE message_id IN (SELECT id FROM messages)`

function storedMessage(record: JsonRecord): StoredMessage {
  if ('problem' in record) return { at: record }
  const message = opencodeMessage.safeParse(record.value).data
  if (message) return { at: recordAt(record, message), message }
  return { at: { file: record.file, problem: 'This is not a message of opencode’s, and was left out.' } }
}

/** Other tables hold credentials, and so only `session`, `message` and `part` are read. */
export function openDatabase(file: string): OpencodeStore {
  const db = new DatabaseSync(file, { readOnly: true, timeout: BUSY_MS })
  const rowsOf = (table: 'message' | 'part', rest: string, id: string) =>
    db
      .prepare(`SELECT id, iif(octet_length(data) <= ?, data, '') AS data FROM ${table} ${rest}`)
      .iterate(MAX_LINE_BYTES, id)

  function recordOf({ id, data }: Record<string, SQLOutputValue>): JsonRecord {
    const value = parseJson(String(data))
    if (isRecord(value)) return recordAt({ file }, { ...value, id })
    return { file, problem: `The row ${id} is damaged or too large, and was left out.` }
  }

  return {
    async sessions() {
      const rows = db
        .prepare(
          'SELECT id, parent_id, directory, title, time_created, time_archived FROM session ORDER BY time_created',
        )
        .all()
      return rows.map((row) =>
        recordAt(
          { file },
          { ...row, parentID: row.parent_id, time: { created: row.time_created, archived: row.time_archived } },
        ),
      )
    },
    async messages(session) {
      const rows = rowsOf('message', 'WHERE session_id = ? ORDER BY time_created, id', session)
      return Array.from(rows, (row) => storedMessage(recordOf(row)))
    },
    async *parts(message) {
      yield* Array.from(rowsOf('part', 'WHERE message_id = ? ORDER BY id', message), recordOf)
    },
    stampOf: (session) => db.prepare(STAMP).all(session).flatMap(Object.values).join(' '),
    bytes: async () => (await stat(file)).size,
    close: () => db.close(),
  }
}

/** `session/PROJECT/ID.json`, `message/SESSION/ID.json` and `part/MESSAGE/ID.json`. */
export function openStorage(folder: string, signal: AbortSignal): OpencodeStore {
  async function filesIn(...path: string[]): Promise<string[]> {
    const names = await readdir(join(folder, ...path), { recursive: true }).catch((error) => {
      if (isMissing(error)) return []
      throw error
    })
    return names.flatMap((name) => (/\.json$/i.test(name) ? join(folder, ...path, name) : [])).sort()
  }

  async function* recordsIn(kind: string, id = ''): AsyncGenerator<JsonRecord> {
    if (/^[\w-]*$/.test(id)) yield* readJsonRecords(await filesIn(kind, id), signal)
  }

  const createdAt = ({ message }: StoredMessage) => message?.time.created ?? 0

  return {
    sessions: () => Array.fromAsync(recordsIn('session')),
    async messages(session) {
      const messages = await Array.fromAsync(recordsIn('message', session), storedMessage)
      return messages.sort((a, b) => createdAt(a) - createdAt(b))
    },
    parts: (message) => recordsIn('part', message),
    bytes: async () => (await filesIn('session')).length * BYTES_PER_OLDER_SESSION,
    close() {},
  }
}
