import type { DiffSize } from '../changes/size.ts'
import type { PullRequest } from '../forge/pull-request.ts'
import type { Mode } from '../policy/request.ts'
import type { Preparation } from '../project.ts'
import type { Sample } from '../sample.ts'
import type { SpecSet } from './spec.ts'

/** Each agent is a process of a few hundred megabytes. */
export const MAX_AT_ONCE = 32
export const DEFAULT_AT_ONCE = 4

export interface RunOptions {
  /** For the specs that name none. */
  agent: string
  mode: Mode
  /** How many agents work at the same time. */
  atOnce: number
  /** Each diff waits for the user before it is merged. */
  review: boolean
  /** Each workstream ends as a pull request, and nothing is merged here. */
  pullRequests?: boolean
}

export type WorkstreamState =
  /** It waits for its dependencies, or for one of the `atOnce` slots. */
  | 'queued'
  /** Something that it depends on cannot go on. */
  | 'held'
  | 'preparing'
  | 'working'
  /** A single session that is at rest, and merges when the user says so. */
  | 'open'
  /** Its base is being merged into it. */
  | 'updating'
  | 'review'
  | 'merging'
  /** Its work is safe, but a conflict or the user's uncommitted work is in the way, or git cannot merge all of it. */
  | 'waiting'
  /** Its pull request is open. */
  | 'published'
  | 'merged'
  | 'failed'
  | 'stopped'
  /** Signalbox ended before it did. */
  | 'interrupted'

/** Each is a method of the workstreams service. */
export type WorkstreamAction = 'stop' | 'retry' | 'approve' | 'reject' | 'merge' | 'update' | 'discard'

/** How a worktree stands to its base. */
export interface Standing {
  /** In commits. */
  ahead: number
  behind: number
  /** In files. */
  uncommitted: number
  /** The repository has a remote to push to. */
  hasRemote: boolean
  /** It has commits that its pull request lacks. */
  isUnpushed: boolean
}

/** What a merge would bring to the base. */
export interface Landing {
  /** By their subjects, oldest first. */
  commits: Sample
  /** The files that the merge commits first. */
  uncommitted: Sample
  /** The files whose committed changes conflict with the base. */
  conflicts: Sample
  diff: DiffSize
}

/** What discarding a worktree would destroy. */
export interface Losses {
  /** By their subjects, those that exist nowhere else. */
  commits: Sample
  /** The files with uncommitted changes. */
  files: Sample
  /** A sentence for each other thing. */
  others: string[]
  /** Signalbox did not make the branch, so it stays. */
  keepsBranch: boolean
  /** Names the state of the worktree that this describes. */
  digest: string
}

export interface WorkstreamView {
  id: string
  title: string
  /** The spec's file name. A single session has none. */
  file?: string
  agent: string
  dependsOn: string[]
  verify?: string
  state: WorkstreamState
  /** What is happening now, in a few words. */
  step: string
  /** Why it does not go on, and what to do. */
  problem?: string
  can: WorkstreamAction[]
  /** The agent's session, once it has one. */
  session?: string
  /** The session of its latest set-up command, `verify` command or conflict agent. */
  sideSession?: string
  /** The one of those two that has a question for the user. */
  asking?: string
  /** Both are missing before it starts and after a cleanup. */
  branch?: string
  worktree?: string
  diff?: DiffSize
  /** As of the last look at its worktree. */
  standing?: Standing
  pullRequest?: PullRequest
  /** The files that the user left out of a commit, which no merge takes. */
  unticked?: string[]
  costUsd: number
  startedAt?: number
  /** Missing while it is under way. */
  endedAt?: number
  /** How long it has stood still between the two. */
  restedMs?: number
}

/** `unfinished`: nothing is under way, and not everything is merged or published. */
type BatchState = 'running' | 'unfinished' | 'published' | 'merged'

/** The workstreams of one specs folder on one base branch, or one session in a worktree of its own. */
export interface BatchView {
  id: string
  /** The top of the user's checkout. */
  repository: string
  /** Missing for a single session. */
  specsFolder?: string
  base: string
  options: RunOptions
  state: BatchState
  createdAt: number
  /** Each after the ones that it depends on. */
  workstreams: WorkstreamView[]
}

/** What a run of a specs folder would do. */
export interface Inspection extends SpecSet {
  repository: string
  specsFolder: string
  base: string
  preparation: Preparation
  /** Those of its patterns that match an ignored file. Each of the others has a warning. */
  copiedPatterns: string[]
  /** The batch that a run would carry on. */
  batch?: string
  /** Its options, while some of it is not merged. */
  unfinished?: RunOptions
}

export interface CleanupReport {
  /** `ignoredFiles` is the folder that a worktree's ignored files were moved to. */
  removed: { id: string; worktree: string; ignoredFiles?: string }[]
  kept: { id: string; worktree: string; reason: string }[]
}

/** How long a workstream has been at work. Nothing, if it has not begun. */
export function durationOf(
  work: Pick<WorkstreamView, 'startedAt' | 'endedAt' | 'restedMs'>,
  now: number,
): number | undefined {
  const { startedAt, endedAt = now, restedMs = 0 } = work
  return startedAt === undefined ? undefined : Math.max(0, endedAt - startedAt - restedMs)
}
