import { homedir } from 'node:os'
import { join, relative, sep } from 'node:path'
import type { Workspace } from '#core/project.ts'
import { findWorkspace, projectAt, realPathOf } from '../../../system/files/checkout.ts'
import type { Statements } from '../statements.ts'
import type { StateRecords } from './state-records.ts'

interface BatchRow {
  repository: string
  folder: string
  base: string
}

/** Gives each session its workspace, and each project its rules and trust. The batches must have been moved. */
export function moveProjects(sql: Statements, records: StateRecords): void {
  const home = realPathOf(homedir())
  const batches = sql.all<BatchRow>('SELECT repository, folder, base FROM batches')

  function addProject(folder: string): void {
    sql.run('INSERT OR IGNORE INTO projects (folder, name, trusted) VALUES (?, ?, 0)', folder, projectAt(folder).name)
  }

  /** A batch still knows the worktrees that have been cleaned up, which the disk does not. */
  function workspaceAt(folder: string): Workspace {
    const batch = batches.find((each) => folder.startsWith(each.folder + sep))
    if (!batch) return findWorkspace(folder, home)
    const [name = ''] = relative(batch.folder, folder).split(sep)
    const top = join(batch.folder, name)
    const branch = sql.get<{ branch: string }>('SELECT branch FROM workstreams WHERE worktree = ?', top)?.branch ?? null
    const { project } = findWorkspace(batch.repository, home)
    return { folder: top, project, kind: 'worktree', branch, base: branch === null ? null : batch.base }
  }

  function addWorkspace({ folder, project, kind, branch, base }: Workspace): void {
    addProject(project)
    sql.run('INSERT OR IGNORE INTO workspaces VALUES (?, ?, ?, ?, ?)', folder, project, kind, branch, base)
  }

  const worktrees = sql.all<{ worktree: string }>("SELECT worktree FROM workstreams WHERE checkout <> 'none'")
  for (const { worktree } of worktrees) addWorkspace(workspaceAt(worktree))

  const sessions = sql.all<{ id: string; folder: string }>('SELECT id, folder FROM sessions ORDER BY rowid')
  const workspaces = new Map<string, Workspace>()
  for (const { id, folder } of sessions) {
    const workspace = workspaces.get(folder) ?? workspaceAt(folder)
    workspaces.set(folder, workspace)
    addWorkspace(workspace)
    sql.run('INSERT INTO new_sessions SELECT *, ?, 0, 0, NULL, NULL FROM sessions WHERE id = ?', workspace.folder, id)
  }

  sql.run(`UPDATE projects SET listed = 1 WHERE folder IN (
             SELECT project FROM workspaces JOIN new_sessions ON workspace = workspaces.folder
             WHERE NOT archived AND agent NOT IN ('demo', 'terminal'))`)

  records.moveEach('trust', (json) => {
    const folder: unknown = JSON.parse(json)
    if (typeof folder !== 'string') throw new Error('It is not a folder.')
    addProject(folder)
    sql.run('UPDATE projects SET trusted = 1 WHERE folder = ?', folder)
  })

  records.moveEach('rules', (json) => {
    const folder = sql.get<{ folder: unknown }>("SELECT ? ->> 'folder' AS folder", json)?.folder
    if (typeof folder !== 'string') throw new Error('It has no folder.')
    const workspace = workspaceAt(folder)
    addProject(workspace.project)
    sql.run(
      `INSERT INTO rules VALUES (?1 ->> 'id', ?2, ?3, ?1 ->> '$.grant.kind', ?1 ->> '$.grant.prefix',
         ifnull(?1 ->> '$.grant.wide', 0), ?1 ->> '$.grant.site', ?1 ->> '$.grant.tool', ?1 ->> 'createdAt')`,
      json,
      workspace.project,
      join(workspace.project, relative(workspace.folder, folder)),
    )
  })
}
