import type { InputOf } from '#core/contract/contract.ts'
import type { TaskOutline } from '#core/contract/moves.ts'
import type { Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import type { BatchView, CleanupReport, Inspection, Landing, Losses, RunOptions } from '#core/workstreams/view.ts'
import type { BranchWork } from '../projects/changes/branch.ts'
import type { WantedRequest } from '../projects/forge/incoming.ts'
import type { NewSession } from '../sessions/sessions.ts'

export interface SpecsLocation {
  /** Any folder of the repository. */
  folder: string
  /** The specs folder: absolute, or from `folder`. Without it, `specs` at the top of the repository. */
  specs?: string
}

export interface WorktreeSession extends NewSession {
  /** The name of its new branch. Without it, one is made from the prompt. */
  branch?: string
  /** A branch that is there already, in place of a new one. */
  existing?: string
  pullRequest?: WantedRequest
  /** The branch that it starts from and is merged into. Without it, the one that is checked out. */
  base?: string
  /** Where its new branch starts. Without it, at the base's tip. */
  commit?: string
}

/** One prompt for several agents. `session` is any attempt of the group, except where it is about that one. */
export interface Attempts {
  /** Starts all or none, and gives their sessions. */
  start(request: InputOf<'startAttempts'>): Promise<Result<string[]>>
  check(session: string): Promise<Result<void>>
  /** Discards the others. Gives a sentence for each worktree that had to stay. */
  keep(session: string): Promise<Result<string[]>>
  discardAll(session: string): Promise<Result<string[]>>
  /** Undoes either. */
  restore(session: string): Promise<Result<void>>
  close(): Promise<void>
}

/** The ways from a worktree at rest to its end. */
export interface Finishing {
  approve(batch: string, id: string): Promise<Result<void>>
  /** Merges what the worktree holds: a single session's, a merge that waits, or work that failed or was stopped. */
  merge(batch: string, id: string, squashMessage?: string): Promise<Result<void>>
  previewMerge(batch: string, id: string): Promise<Result<Landing>>
  /** Merges the base into a single session's branch. */
  update(batch: string, id: string): Promise<Result<void>>
  /** Looks again at the worktrees that are at rest: those of one batch, or all. */
  refresh(batch?: string): Promise<void>
  previewDiscard(batch: string, id: string): Promise<Result<Losses>>
  discard(batch: string, id: string, digest: string): Promise<Result<CleanupReport>>
  /** A session of this workspace has been deleted. Its worktree goes to another session, or goes if it holds nothing. */
  releaseWorktree(workspace: string): Promise<CleanupReport | undefined>
  /** Whether a session builds a spec that is merged without a review. */
  isUnattended(session: string): boolean
  /** Whether a session is the one that builds a spec. One that settles its conflicts is not. */
  buildsSpec(session: string): boolean
  /** Gives each session of a worktree whose work has just been merged. */
  onMerged(listener: (session: string) => unknown): () => void
  /** Removes the batch's worktrees and branches that are clean and merged. `check` throws a further reason to keep one. */
  cleanup(batch: string, check?: (worktree: string) => Promise<void>): Promise<Result<CleanupReport>>
}

/** A task that is packed for another host. Its session cannot start until it has left, or the move is called off. */
export interface Departure {
  parcel: Buffer
  /** Archives the session, and removes its worktree. Gives what stays behind, if anything does. */
  leave(to: string): Promise<string | undefined>
  /** Does nothing after `leave`. */
  callOff(): Promise<void>
  /** Resolves after either. */
  released: Promise<void>
}

/** This host's part in moving a task, at either end. */
export interface Moves {
  outline(session: string): Promise<Result<TaskOutline>>
  /** `without` are commits that the other host has. */
  pack(session: string, without: string[]): Promise<Result<Departure>>
  findRepositories(name: string, landmarks: string[]): Promise<Result<string[]>>
  checkDestination(folder: string, agent: string, landmarks: string[]): Promise<Result<string[]>>
  unpack(parcel: Buffer, arrival: InputOf<'unpackTask'>): Promise<Result<SessionView>>
}

/** Runs workstreams. An action resolves once it is recorded and under way; `onChange` tells how it goes on. */
export interface Workstreams extends Finishing {
  moves: Moves
  attempts: Attempts
  /** Reads and checks the repository, the specs and, for `agent` and those that they name, the capabilities. */
  inspect(location: SpecsLocation & { agent?: string }): Promise<Result<Inspection>>
  /** Starts a run, or carries on: whatever is not merged is taken up again, with the specs as they are now. */
  start(request: SpecsLocation & RunOptions): Promise<Result<BatchView>>
  /** Starts one session in a worktree of its own. It is a batch of one workstream, which `merge` merges. */
  startSession(request: WorktreeSession): Promise<Result<{ batch: string; session: string }>>
  /** Makes a session's worktree again and lets it go on there. Gives `false` if it is no worktree that is gone. */
  restoreWorktree(session: string): Promise<Result<boolean>>
  /** Newest first. */
  list(): BatchView[]
  onChange(listener: (batch: BatchView) => void): () => void
  /** A batch is forgotten: a single session's, once its worktree has been cleaned up. */
  onRemove(listener: (batch: string) => void): () => void
  /** Without an id, all of the batch. Resolves when the processes are gone. */
  stop(batch: string, id?: string): Promise<Result<void>>
  /** Without an id, all of the batch that is not merged, on the batch's own base branch and options. */
  retry(batch: string, id?: string): Promise<Result<void>>
  /** The comment goes to the agent, which works on. Without one, the workstream stops. */
  reject(batch: string, id: string, comment?: string): Promise<Result<void>>
  /** The user has committed in a folder, and left these of its files out. If it is in a worktree, no merge takes them. */
  noteCommit(folder: string, unticked: string[]): Promise<void>
  /** What a merge would take from the worktree that holds a folder, or what it took. */
  workIn(folder: string): BranchWork | undefined
  /** Makes a repository whose specs the demo agent can build, and gives its folder. */
  makeDemo(): Promise<Result<string>>
  /** Starts the demo's tasks in such a repository, and gives their sessions. */
  startDemo(): Promise<Result<string[]>>
  close(): Promise<void>
}
