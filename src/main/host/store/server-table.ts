import type { Statements } from './statements.ts'

/** A server that an artifact has started. Its id is that of its action. */
export interface StoredServer {
  id: string
  artifact: string
  command: string
}

/** For each session, the servers that the user can start again after Signalbox has ended. */
export interface ServerTable {
  list(session: string): StoredServer[]
  replace(session: string, servers: StoredServer[]): void
}

export function createServerTable(sql: Statements): ServerTable {
  return {
    list: (session) =>
      sql.all<StoredServer>('SELECT id, artifact, command FROM servers WHERE session = ? ORDER BY rowid', session),

    replace(session, servers) {
      sql.run('DELETE FROM servers WHERE session = ?', session)
      for (const { id, artifact, command } of servers) sql.put('servers', { session, id, artifact, command })
    },
  }
}
