import type { Statements } from './statements.ts'

/** Where an agent's history file ended when its session was handed over to the agent's own terminal. */
export interface Bookmark {
  file: string
  length: number
  /** The id of the file's format. */
  format: string
}

export interface BookmarkTable {
  bySession(): Map<string, Bookmark>
  save(session: string, bookmark: Bookmark): void
  remove(session: string): void
}

export function createBookmarkTable(sql: Statements): BookmarkTable {
  return {
    bySession() {
      const rows = sql.all<Bookmark & { session: string }>('SELECT * FROM handoff_bookmarks')
      return new Map(rows.map(({ session, ...bookmark }) => [session, bookmark]))
    },
    save: (session, { file, length, format }) => sql.put('handoff_bookmarks', { session, file, length, format }),
    remove: (session) => sql.run('DELETE FROM handoff_bookmarks WHERE session = ?', session),
  }
}
