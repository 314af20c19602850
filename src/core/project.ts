/** A repository, or a plain folder. Its worktrees belong to it, and so do the user's rules and trust. */
export interface Project {
  /** The top of its checkout, which also identifies it. */
  folder: string
  name: string
}

/** Where work happens: a project's checkout, or one of its worktrees. */
export interface Workspace {
  /** Its top, which also identifies it. */
  folder: string
  /** The folder of its project. */
  project: string
  kind: 'checkout' | 'worktree'
  /** The branch of a worktree, if it has one. */
  branch: string | null
  /** The branch that a worktree is merged into. Only those that Signalbox made have one. */
  base: string | null
}
