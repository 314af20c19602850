import type { Texts } from '#core/changes/changes.ts'
import type { Mode } from '#core/policy/request.ts'
import type { Result } from '#core/result.ts'
import type {
  CleanupReport,
  Inspection,
  JobView,
  Preparation,
  RunOptions,
  WorkstreamDiff,
} from '#core/workstreams/view.ts'

export interface SpecsPlace {
  /** Any folder of the repository. */
  folder: string
  /** The specs folder: absolute, or from `folder`. Without it, `specs` at the top of the repository. */
  specs?: string
}

export interface WorktreeSession {
  folder: string
  agent: string
  mode?: Mode
  prompt?: string
}

/** Runs workstreams. An action resolves once it is recorded and under way; `onChange` tells how it goes on. */
export interface Workstreams {
  /** Reads and checks the repository, the specs and, for `agent` and those that they name, the capabilities. */
  inspect(place: SpecsPlace & { agent?: string }): Promise<Result<Inspection>>
  /** Starts a run, or carries on: whatever is not merged is taken up again, with the specs as they are now. */
  start(request: SpecsPlace & RunOptions): Promise<Result<JobView>>
  /** Starts one session in a worktree of its own. It is a job of one workstream, which `merge` merges. */
  startSession(request: WorktreeSession): Promise<Result<{ job: string; session: string }>>
  /** Makes a session's worktree again and lets it go on there. Gives `false` if it is no worktree that is gone. */
  restoreWorktree(session: string): Promise<Result<boolean>>
  /** Newest first. */
  list(): JobView[]
  onChange(listener: (job: JobView) => void): () => void
  /** A job is forgotten: a single session's, once its worktree has been cleaned up. */
  onRemove(listener: (job: string) => void): () => void
  /** Without an id, all of the job. Resolves when the processes are gone. */
  stop(job: string, id?: string): Promise<Result<void>>
  /** Without an id, all of the job that is not merged, on the job's own base branch and options. */
  retry(job: string, id?: string): Promise<Result<void>>
  approve(job: string, id: string): Promise<Result<void>>
  /** The comment goes to the agent, which works on. Without one, the workstream stops. */
  reject(job: string, id: string, comment?: string): Promise<Result<void>>
  /** Merges what the worktree holds: a single session's, a merge that waits, or work that failed or was stopped. */
  merge(job: string, id: string): Promise<Result<void>>
  /** The user has committed in a folder, and left these of its files out. If it is in a worktree, no merge takes them. */
  noteCommit(folder: string, unticked: string[]): Promise<void>
  /** What it changes, uncommitted work included. */
  diff(job: string, id: string): Promise<Result<WorkstreamDiff>>
  /** Both sides of a file of that diff. */
  texts(job: string, id: string, path: string): Promise<Result<Texts>>
  /** Removes the job's worktrees and branches that are clean and merged. */
  cleanup(job: string): Promise<Result<CleanupReport>>
  /** Of the repository that holds this folder. */
  preparation(folder: string): Promise<Result<Preparation>>
  setPreparation(folder: string, preparation: Preparation): Promise<Result<void>>
  /** Makes a repository whose specs the demo agent can build, and gives its folder. */
  makeDemo(): Promise<Result<string>>
  close(): Promise<void>
}
