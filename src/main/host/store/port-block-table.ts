import type { Statements } from './statements.ts'

/** The ports that a workspace has to itself. */
export interface PortBlock {
  workspace: string
  firstPort: number
}

export interface PortBlockTable {
  list(): PortBlock[]
  /** Takes the block from any workspace that had it. */
  save(block: PortBlock): void
}

export function createPortBlockTable(sql: Statements): PortBlockTable {
  return {
    list: () => sql.all<PortBlock>('SELECT workspace, first_port AS firstPort FROM port_blocks'),

    save({ workspace, firstPort }) {
      sql.run('INSERT OR REPLACE INTO port_blocks VALUES (?, ?)', workspace, firstPort)
    },
  }
}
