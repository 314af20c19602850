import type { AgentCommand } from '#core/session/live.ts'
import type { Statements } from './statements.ts'

/** The commands that each agent last offered. A project adds its own, so they are kept by folder. */
export interface SlashCommandTable {
  list(agent: string, folder: string): AgentCommand[]
  replace(agent: string, folder: string, commands: AgentCommand[]): void
}

interface Row {
  agent: string
  folder: string
  position: number
  name: string
  description: string | null
}

export function createSlashCommandTable(sql: Statements): SlashCommandTable {
  return {
    list(agent, folder) {
      const query = 'SELECT * FROM slash_commands WHERE agent = ? AND folder = ? ORDER BY position'
      const rows = sql.all<Row>(query, agent, folder)
      return rows.map(({ name, description }) => ({ name, description: description ?? undefined }))
    },

    replace(agent, folder, commands) {
      sql.run('DELETE FROM slash_commands WHERE agent = ? AND folder = ?', agent, folder)
      for (const [position, { name, description }] of commands.entries()) {
        sql.put<Row>('slash_commands', { agent, folder, position, name, description: description ?? null })
      }
    },
  }
}
