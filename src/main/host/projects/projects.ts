import { existsSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Project, ProjectView, Workspace } from '#core/project.ts'
import { ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import { findWorkspace, projectAt, realPathOf } from '../../system/files/checkout.ts'
import type { Store } from '../store/store.ts'

/** A worktree that Signalbox has made. */
interface NewWorktree {
  folder: string
  /** The checkout that it was made from, which may be a worktree itself. */
  repository: string
  branch: string
  base: string
}

/** The projects and their workspaces. All folders are real paths. */
export interface Projects {
  /** Oldest first. */
  list(): ProjectView[]
  /** The project that holds a folder, as the disk has it now. Nothing is recorded. */
  projectAt(folder: string): ProjectView
  /** A project, by its own folder. */
  recorded(project: string): ProjectView
  /** What is undefined stays as it is. */
  update(project: string, changes: Partial<Omit<ProjectView, 'folder'>>): ProjectView
  /** The workspace that holds a folder. It and its project are recorded, or brought up to date, from the disk. */
  workspaceAt(folder: string): Workspace
  /** A recorded workspace, by its own folder. */
  workspace(folder: string): Workspace
  projectOf(workspace: Workspace): Project
  saveWorktree(worktree: NewWorktree): void
  /** Reads a worktree's branch again, which an agent or the user may have renamed or switched. */
  refreshBranch(workspace: string): void
  /** The folder of the project's checkout that this one stands for. They differ only in a worktree. */
  checkoutFolderOf(folder: string): string
  /** The folder of the project that holds a folder, as the disk has it now. Nothing is recorded. */
  findProjectFolder(folder: string): string
  isTrusted(project: string): boolean
  /** Resolves when it is committed. */
  trust(projects: string[]): Promise<void>
  onChange(listener: () => void): () => void
  onWorkspaceChange(listener: (workspace: Workspace) => void): () => void
}

/** An import records many projects, and no screen lists those. */
export function isOfInterest({ listed, trusted, sandbox, mayRunUnconfined }: ProjectView): boolean {
  return listed || trusted || sandbox !== null || mayRunUnconfined
}

export async function loadProjects(store: Store, homeFolder: string): Promise<Result<Projects>> {
  const [storedProjects, storedWorkspaces] = await Promise.all([store.read('projects'), store.read('workspaces')])
  if (!storedProjects.ok) return storedProjects
  if (!storedWorkspaces.ok) return storedWorkspaces
  const projects = new Map(storedProjects.value.map((project) => [project.folder, project]))
  const workspaces = new Map(storedWorkspaces.value.map((workspace) => [workspace.folder, workspace]))
  const changed = createSignal<Workspace>()
  const projectChanged = createSignal()
  const home = realPathOf(homeFolder)

  function recordOf(folder: string): ProjectView {
    const undecided = { trusted: false, listed: false, sandbox: null, mayRunUnconfined: false }
    return projects.get(folder) ?? { ...projectAt(folder), ...undecided, defaults: { inWorktree: false } }
  }

  const update: Projects['update'] = (folder, changes) => {
    const before = recordOf(folder)
    const given = Object.entries(changes).filter(([, value]) => value !== undefined)
    const project: ProjectView = { ...before, ...Object.fromEntries(given) }
    if (projects.has(folder) && isDeepStrictEqual(project, before)) return before
    projects.set(folder, project)
    void store.write({ op: 'project', project })
    if (isOfInterest(project) || isOfInterest(before)) projectChanged.emit()
    if (project.name === before.name) return project
    for (const workspace of workspaces.values()) if (workspace.project === folder) changed.emit(workspace)
    return project
  }

  function saveWorkspace(workspace: Workspace): void {
    const known = workspaces.get(workspace.folder)
    if (known && isDeepStrictEqual({ ...known }, workspace)) return
    if (!projects.has(workspace.project)) update(workspace.project, {})
    workspaces.set(workspace.folder, workspace)
    void store.write({ op: 'workspace', workspace })
    if (known) changed.emit(workspace)
  }

  function innermostRecorded(folder: string): Workspace | undefined {
    let top = folder
    while (!workspaces.has(top) && dirname(top) !== top) top = dirname(top)
    return workspaces.get(top)
  }

  /** The disk knows no base, and no branch while HEAD is detached, as in a rebase. */
  function withRecordedBranches(found: Workspace): Workspace {
    const known = workspaces.get(found.folder)
    if (known?.kind !== 'worktree' || known.project !== found.project) return found
    return { ...found, branch: found.branch ?? known.branch, base: known.base }
  }

  function workspaceAt(folder: string): Workspace {
    const recorded = innermostRecorded(folder)
    // A worktree that has been cleaned up still belongs to its project.
    if (recorded?.kind === 'worktree' && !existsSync(recorded.folder)) return recorded
    const workspace = withRecordedBranches(findWorkspace(folder, home))
    saveWorkspace(workspace)
    return workspace
  }

  return ok({
    update,
    workspaceAt,
    recorded: recordOf,
    list: () => [...projects.values()],
    projectAt: (folder) => recordOf(findWorkspace(folder, home).project),
    onChange: projectChanged.subscribe,
    workspace: (folder) => workspaces.get(folder) ?? workspaceAt(folder),
    findProjectFolder: (folder) => findWorkspace(folder, home).project,
    isTrusted: (project) => projects.get(project)?.trusted === true,
    onWorkspaceChange: changed.subscribe,

    projectOf({ project }) {
      const { folder, name } = projects.get(project) ?? recordOf(project)
      return { folder, name }
    },

    saveWorktree({ folder, repository, branch, base }) {
      const { project } = findWorkspace(repository, home)
      saveWorkspace({ folder, project, kind: 'worktree', branch, base })
    },

    refreshBranch(folder) {
      if (workspaces.get(folder)?.kind !== 'worktree') return
      const found = findWorkspace(folder, home)
      if (found.folder === folder && found.kind === 'worktree') saveWorkspace(withRecordedBranches(found))
    },

    checkoutFolderOf(folder) {
      const workspace = innermostRecorded(folder)
      if (workspace?.kind !== 'worktree') return folder
      return join(workspace.project, relative(workspace.folder, folder))
    },

    trust(folders) {
      for (const folder of folders) update(folder, { trusted: true })
      return store.settled()
    },
  })
}
