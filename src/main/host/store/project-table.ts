import type { Mode } from '#core/policy/request.ts'
import type { ProjectView, Workspace } from '#core/project.ts'
import type { SandboxChoice } from '#core/sandbox/choice.ts'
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
  sandbox: SandboxChoice | null
  may_run_unconfined: number
  accounts: string
}

function projectOf(row: ProjectRow): ProjectView {
  const defaults = {
    agent: row.agent ?? undefined,
    accounts: row.accounts === '{}' ? undefined : JSON.parse(row.accounts),
    model: row.model ?? undefined,
    effort: row.effort ?? undefined,
    mode: row.mode ?? undefined,
    inWorktree: row.in_worktree === 1,
    base: row.base ?? undefined,
  }
  const { folder, name, sandbox } = row
  const mayRunUnconfined = row.may_run_unconfined === 1
  return { folder, name, trusted: row.trusted === 1, listed: row.listed === 1, defaults, sandbox, mayRunUnconfined }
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

    saveProject({ folder, name, trusted, listed, defaults, sandbox, mayRunUnconfined }) {
      const { agent = null, model = null, effort = null, mode = null, inWorktree, base = null } = defaults
      const upsert = `INSERT INTO projects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13) ON CONFLICT DO UPDATE SET
                      (name, trusted, listed, agent, model, effort, mode, in_worktree, base, sandbox, may_run_unconfined,
                       accounts) =
                      (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)`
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
        sandbox,
        Number(mayRunUnconfined),
        JSON.stringify(defaults.accounts ?? {}),
      )
    },

    saveWorkspace({ folder, project, kind, branch, base }) {
      const upsert = `INSERT INTO workspaces VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                      (project, kind, branch, base) = (excluded.project, excluded.kind, excluded.branch, excluded.base)`
      sql.run(upsert, folder, project, kind, branch, base)
    },
  }
}
