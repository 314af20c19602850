import type { ViewedMark } from '#core/changes/changes.ts'
import type { Statements } from './statements.ts'

/** The changes that the user has marked as viewed in each session's review. */
export interface ViewedFileTable {
  list(session: string): ViewedMark[]
  set(session: string, mark: ViewedMark, viewed: boolean): void
}

export function createViewedFileTable(sql: Statements): ViewedFileTable {
  return {
    list(session) {
      const query = 'SELECT path, before, after FROM viewed_files WHERE session = ?'
      return sql.all<ViewedMark>(query, session).map(({ path, before, after }) => ({ path, before, after }))
    },

    set(session, { path, before, after }, viewed) {
      // Each scope has its own `before`, and so its own mark. Marks of contents that the file no longer has are dropped.
      const outdated = 'DELETE FROM viewed_files WHERE session = ? AND path = ? AND (after IS NOT ? OR before IS ?)'
      sql.run(outdated, session, path, after, before)
      if (viewed) sql.put('viewed_files', { session, path, before, after })
    },
  }
}
