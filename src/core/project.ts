import type { Mode } from './policy/request.ts'
import type { SandboxChoice } from './sandbox/choice.ts'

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

/** What a project's new sessions start with: what the user last chose there. */
export interface ProjectDefaults {
  agent?: string
  /** By agent. One that is left out has its default account. */
  accounts?: Record<string, string>
  model?: string
  effort?: string
  mode?: Mode
  inWorktree: boolean
  /** The branch that a new worktree starts from. Without it, the one that is checked out. */
  base?: string
}

export interface ProjectView extends Project {
  /** The user lets its files configure an agent. */
  trusted: boolean
  /** It stays in the sidebar when it has no session. */
  listed: boolean
  defaults: ProjectDefaults
  /** Takes the place of the setting `sandbox`. */
  sandbox: SandboxChoice | null
  /** The user lets auto run unconfined for as long as this machine cannot confine it. */
  mayRunUnconfined: boolean
}

/** What makes a new worktree of one repository ready for work. */
export interface Preparation {
  /** A shell command, or empty. */
  setup: string
  /** Ignored files and folders to copy from the checkout: paths or globs from its top. */
  copy: string[]
}

export interface ProjectCommands extends Preparation {
  /** Starts the project's server. A shell command, or empty. */
  run: string
  /** Checks each attempt's work. A shell command, or empty. */
  verify: string
}

export interface Branch {
  name: string
  /** The checkout or worktree that has it. Git lets only one have it at a time. */
  checkedOutIn?: string
}

/** Where a new session can work. */
export interface Places {
  /** The real path of the folder that was asked about. */
  folder: string
  project: ProjectView
  /** The branch that is checked out in that folder. */
  current?: string
  /** The most recently changed first. There are none outside a repository, or before its first commit. */
  branches: Branch[]
}
