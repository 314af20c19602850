import type { Finding } from '#core/changes/opinion.ts'
import type { Statements } from './statements.ts'

type Row = Omit<Finding, 'line' | 'code'> & { line: number | null; code: string | null }

/** What reviewers have found in each session's changes, until the user takes or dismisses it. */
export interface FindingTable {
  /** Oldest first. */
  list(session: string): Finding[]
  add(session: string, finding: Finding): void
  remove(session: string, id: string): void
}

export function createFindingTable(sql: Statements): FindingTable {
  return {
    list(session) {
      const query = 'SELECT id, agent, path, line, code, text FROM findings WHERE session = ? ORDER BY rowid'
      return sql
        .all<Row>(query, session)
        .map((row) => ({ ...row, line: row.line ?? undefined, code: row.code ?? undefined }))
    },

    add(session, { id, agent, path, line, code, text }) {
      sql.put('findings', { id, session, agent, path, line: line ?? null, code: code ?? null, text })
    },

    remove: (session, id) => sql.run('DELETE FROM findings WHERE session = ? AND id = ?', session, id),
  }
}
