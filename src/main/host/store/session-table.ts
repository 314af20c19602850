import { parseJson } from '#core/json.ts'
import type { Mode } from '#core/policy/request.ts'
import type { Prompt, SessionRecord, SessionSummary } from '#core/session/session.ts'
import { NO_USAGE } from '#core/session/session.ts'
import type { Statements } from './statements.ts'

/** What is attached to a draft may be large, so it is not written again at each key. */
export type DraftPart = 'draft' | 'attached' | 'unsaved-files'

/** Another name that leads to a session, such as a conversation that it has left, or a file that it was read from. */
export interface Alias {
  name: string
  session: string
  note: string
}

/** A session has a new conversation after each rewind, and after it is cleared. */
export const conversationAlias = (agent: string, nativeId: string): string => `conversation:${agent}:${nativeId}`

/** Of a session that came from another host. Its note is the number of lines that its log then had. */
export const arrivalAlias = (session: string): string => `arrival:${session}`

interface Row {
  id: string
  agent: string
  account: string | null
  takeover: string | null
  native_id: string | null
  folder: string
  title: string
  mode: Mode
  model: string | null
  effort: string | null
  created_at: number
  updated_at: number
  archived: number
  usage: string
  failure: string | null
  queue: string | null
  workspace: string
  pinned: number
  unread: number
  change: string | null
  reviewed: string | null
  attempt: string | null
  opinion: string | null
  findings_changed_at: number | null
  project: string
  project_name: string
  branch: string | null
}

/** One column that is no JSON must not keep every session from being listed. */
function objectIn<Value>(text: string | null): Value | undefined {
  if (text === null) return undefined
  const value = parseJson(text)
  return typeof value === 'object' && value !== null ? (value as Value) : undefined
}

function summaryOf(row: Row): SessionSummary {
  const { id, agent, folder, title, mode, model } = row
  return {
    id,
    title,
    agent,
    account: row.account ?? undefined,
    takeover: objectIn(row.takeover),
    folder,
    workspace: row.workspace,
    project: { folder: row.project, name: row.project_name },
    branch: row.branch,
    mode,
    model,
    effort: row.effort ?? undefined,
    nativeId: row.native_id,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
    archived: row.archived === 1,
    pinned: row.pinned === 1 || undefined,
    unread: row.unread === 1 || undefined,
    change: objectIn(row.change),
    reviewed: row.reviewed ?? undefined,
    attempt: objectIn(row.attempt),
    opinion: objectIn(row.opinion),
    findingsChangedAt: row.findings_changed_at ?? undefined,
    usage: objectIn(row.usage) ?? NO_USAGE,
    failure: objectIn(row.failure) ?? null,
    queue: objectIn(row.queue) ?? [],
  }
}

/** Sessions, and what the user has typed for them but not sent. That may be long, so it has rows of its own. */
export interface SessionTable {
  /** Newest first. */
  list(): SessionSummary[]
  has(session: string): boolean
  save(record: Omit<SessionRecord, 'queue'>): void
  remove(session: string): void
  saveQueue(session: string, queue: Prompt[]): void
  draft(session: string, part?: DraftPart): string
  saveDraft(session: string, text: string, part?: DraftPart): void
  alias(name: string): Alias | undefined
  saveAlias(alias: Alias): void
  /** The id of the session that is in this conversation now. */
  holderOf(agent: string, nativeId: string): string | undefined
}

export function createSessionTable(sql: Statements): SessionTable {
  function saveUnsent(session: string, kind: DraftPart | 'queue', text: string): void {
    sql.run('INSERT OR REPLACE INTO unsent VALUES (?, ?, ?)', session, kind, text)
  }

  function saveAlias({ name, session, note }: Alias): void {
    sql.run('INSERT OR REPLACE INTO aliases SELECT ?, id, ? FROM sessions WHERE id = ?', name, note, session)
  }

  return {
    saveAlias,
    alias: (name: string) => sql.get<Alias>('SELECT * FROM aliases WHERE name = ?', name),

    has: (session) => sql.get('SELECT 1 FROM sessions WHERE id = ?', session) !== undefined,

    holderOf: (agent: string, nativeId: string) =>
      sql.get<Pick<Row, 'id'>>('SELECT id FROM sessions WHERE agent = ? AND native_id = ?', agent, nativeId)?.id,

    list() {
      const query = `SELECT sessions.*, unsent.text AS queue, project, projects.name AS project_name, branch FROM sessions
                     JOIN workspaces ON workspaces.folder = workspace JOIN projects ON projects.folder = project
                     LEFT JOIN unsent ON unsent.session = id AND unsent.kind = 'queue' ORDER BY updated_at DESC`
      return sql.all<Row>(query).map(summaryOf)
    },

    save(record: Omit<SessionRecord, 'queue'>): void {
      const { id, agent, nativeId, folder, title, mode, model, createdAt, updatedAt, archived, usage, failure } = record
      const had = sql.get<Pick<Row, 'agent' | 'native_id'>>('SELECT agent, native_id FROM sessions WHERE id = ?', id)
      if (had?.native_id && had.native_id !== nativeId)
        saveAlias({ name: conversationAlias(had.agent, had.native_id), session: id, note: '' })
      // An agent that hands out an id again has given it to another conversation.
      sql.run('UPDATE sessions SET native_id = NULL WHERE agent = ? AND native_id = ? AND id <> ?', agent, nativeId, id)
      sql.run(
        `INSERT INTO sessions (id, agent, native_id, folder, title, mode, model, created_at, updated_at, archived, usage,
           failure, effort, workspace, pinned, unread, change, reviewed, account, takeover)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
           (native_id, folder, title, mode, model, updated_at, archived, usage, failure, effort, workspace,
            pinned, unread, change, reviewed, agent, account, takeover) =
           (excluded.native_id, excluded.folder, excluded.title, excluded.mode, excluded.model, excluded.updated_at,
            excluded.archived, excluded.usage, excluded.failure, excluded.effort, excluded.workspace,
            excluded.pinned, excluded.unread, excluded.change, excluded.reviewed, excluded.agent, excluded.account,
            excluded.takeover)`,
        ...[id, agent, nativeId, folder, title, mode, model, createdAt, updatedAt, Number(archived)],
        JSON.stringify(usage),
        failure && JSON.stringify(failure),
        record.effort ?? null,
        record.workspace,
        Number(record.pinned === true),
        Number(record.unread === true),
        record.change ? JSON.stringify(record.change) : null,
        record.reviewed ?? null,
        record.account ?? null,
        record.takeover ? JSON.stringify(record.takeover) : null,
      )
      sql.run(
        'UPDATE sessions SET (attempt, opinion, findings_changed_at) = (?, ?, ?) WHERE id = ?',
        record.attempt ? JSON.stringify(record.attempt) : null,
        record.opinion ? JSON.stringify(record.opinion) : null,
        record.findingsChangedAt ?? null,
        id,
      )
    },

    remove: (session: string) => sql.run('DELETE FROM sessions WHERE id = ?', session),
    saveQueue: (session: string, queue: Prompt[]) => saveUnsent(session, 'queue', JSON.stringify(queue)),
    saveDraft: (session: string, text: string, part: DraftPart = 'draft') => saveUnsent(session, part, text),
    draft: (session: string, part: DraftPart = 'draft') =>
      sql.get<{ text: string }>('SELECT text FROM unsent WHERE session = ? AND kind = ?', session, part)?.text ?? '',
  }
}
