import type { Mode } from '#core/policy/request.ts'
import type { ProjectView, Workspace } from '#core/project.ts'
import type { Statements } from './statements.ts'

interface ProjectRow {
  folder: string
  name: string
  trusted: number
  listed: number
  agent: string | null
  model: string | null
  effort: string | null
  mode: Mode | null
  in_worktree: number
  base: string | null
}

function projectOf(row: ProjectRow): ProjectView {
  const defaults = {
    agent: row.agent ?? undefined,
    model: row.model ?? undefined,
    effort: row.effort ?? undefined,
    mode: row.mode ?? undefined,
    inWorktree: row.in_worktree === 1,
    base: row.base ?? undefined,
  }
  return { folder: row.folder, name: row.name, trusted: row.trusted === 1, listed: row.listed === 1, defaults }
}

/** Projects and their workspaces. */
export interface ProjectTable {
  projects(): ProjectView[]
  workspaces(): Workspace[]
  saveProject(project: ProjectView): void
  saveWorkspace(workspace: Workspace): void
}

export function createProjectTable(sql: Statements): ProjectTable {
  return {
    projects: () => sql.all<ProjectRow>('SELECT * FROM projects ORDER BY rowid').map(projectOf),
    workspaces: () => sql.all<Workspace>('SELECT * FROM workspaces'),

    saveProject({ folder, name, trusted, listed, defaults }) {
      const { agent = null, model = null, effort = null, mode = null, inWorktree, base = null } = defaults
      const upsert = `INSERT INTO projects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE SET
                      (name, trusted, listed, agent, model, effort, mode, in_worktree, base) =
                      (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)`
      sql.run(
        upsert,
        folder,
        name,
        Number(trusted),
        Number(listed),
        agent,
        model,
        effort,
        mode,
        Number(inWorktree),
        base,
      )
    },

    saveWorkspace({ folder, project, kind, branch, base }) {
      const upsert = `INSERT INTO workspaces VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                      (project, kind, branch, base) = (excluded.project, excluded.kind, excluded.branch, excluded.base)`
      sql.run(upsert, folder, project, kind, branch, base)
    },
  }
}
