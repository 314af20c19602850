import type { Project, Workspace } from '#core/project.ts'
import type { Statements } from './statements.ts'

export interface ProjectRecord extends Project {
  /** The user lets its files configure an agent. */
  trusted: boolean
}

/** Projects and their workspaces. */
export interface ProjectTable {
  projects(): ProjectRecord[]
  workspaces(): Workspace[]
  saveProject(project: ProjectRecord): void
  saveWorkspace(workspace: Workspace): void
}

export function createProjectTable(sql: Statements): ProjectTable {
  return {
    projects() {
      const rows = sql.all<Project & { trusted: number }>('SELECT * FROM projects')
      return rows.map(({ folder, name, trusted }) => ({ folder, name, trusted: trusted === 1 }))
    },

    workspaces: () => sql.all<Workspace>('SELECT * FROM workspaces'),

    saveProject({ folder, name, trusted }) {
      const upsert = `INSERT INTO projects VALUES (?, ?, ?)
                      ON CONFLICT DO UPDATE SET (name, trusted) = (excluded.name, excluded.trusted)`
      sql.run(upsert, folder, name, Number(trusted))
    },

    saveWorkspace({ folder, project, kind, branch, base }) {
      const upsert = `INSERT INTO workspaces VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                      (project, kind, branch, base) = (excluded.project, excluded.kind, excluded.branch, excluded.base)`
      sql.run(upsert, folder, project, kind, branch, base)
    },
  }
}
