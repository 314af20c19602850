import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import type { KeyedQueue } from '../../system/keyed-queue.ts'
import type { Paths } from '../../system/paths.ts'
import type { Catalog } from '../agents/catalog.ts'
import type { PullRequests } from '../projects/forge/pull-requests.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import type { Projects } from '../projects/projects.ts'
import type { Sessions } from '../sessions/sessions.ts'

/** What preparing, working and merging need. */
export interface StepNeeds {
  sessions: Sessions
  catalog: Catalog
  projects: Projects
  pullRequests: PullRequests
  paths: Paths
  gitRunner: GitRunner
  /** Keeps changes to one repository's worktrees, and merges into one branch, from overlapping. */
  queue: KeyedQueue
}

/** One phase of one workstream, while it runs. A phase gives the event that ends it, or throws a sentence. */
export interface Step extends StepNeeds {
  /** Its base is this workstream's own, where that is stacked on another. */
  batch(): Batch
  workstream(): Workstream
  /** Resolves when the change is committed. */
  save(changes: Partial<Workstream>): Promise<void>
  /** Says what is happening now, in a few words. */
  say(doing: string): void
  /** Its reason is `stopped` or `quit`. */
  signal: AbortSignal
}
