import type { Opinion } from '../changes/opinion.ts'
import type { DiffSize } from '../changes/size.ts'
import type { PullRequest } from '../forge/pull-request.ts'
import type { Mode, PermissionRequest } from '../policy/request.ts'
import type { Offer } from '../policy/rules.ts'
import type { Project } from '../project.ts'
import type { Usage } from '../transcript/item.ts'
import type { Attempt } from './attempt.ts'
import type { Failure } from './failure.ts'
import type { LiveFacts } from './live.ts'
import type { SavedForks } from './memory.ts'

/** What stands in the place of an agent type for a session that is only the user's shell. */
export const TERMINAL = 'terminal'
/** And for one that only runs a workstream's set-up or `verify` command. */
export const COMMAND = 'command'

export interface ModelChoice {
  id: string
  name: string
  description?: string
  /** The levels of reasoning effort that it takes, least first. */
  efforts?: string[]
}

export interface Prompt {
  id: string
  text: string
  /** As `data:` URLs. */
  images?: string[]
  /** After a stop, a failure or a restart, it waits for the user. */
  held?: boolean
  /** It tells another agent of the work so far, so no message goes ahead of it. */
  isBrief?: boolean
}

export interface SessionUsage extends Usage {
  context?: { used: number; size: number }
}

export const NO_USAGE: SessionUsage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: 0 }

export function addUsage(total: SessionUsage, spent: Usage): SessionUsage {
  return {
    ...total,
    inputTokens: total.inputTokens + spent.inputTokens,
    outputTokens: total.outputTokens + spent.outputTokens,
    cachedTokens: total.cachedTokens + spent.cachedTokens,
    costUsd: total.costUsd + spent.costUsd,
  }
}

/** What has been added to a total. */
export function usageSince(before: Usage, now: Usage): Usage {
  return {
    inputTokens: now.inputTokens - before.inputTokens,
    outputTokens: now.outputTokens - before.outputTokens,
    cachedTokens: now.cachedTokens - before.cachedTokens,
    costUsd: now.costUsd - before.costUsd,
  }
}

/** What a session has changed since its first prompt. */
export interface SessionChange extends DiffSize {
  /** Differs whenever the changed files do. */
  digest: string
}

/** All that an agent which has handed a session over needs to take its conversation up again. */
export interface FormerAgent extends Pick<SessionRecord, 'agent' | 'account' | 'nativeId' | 'model' | 'effort'> {
  /** What that conversation has cost. */
  spentUsd: number
  forks: SavedForks
}

/** What a session keeps of its earlier conversations, once another agent or a fresh conversation has taken over. */
interface Takeover {
  firstAgent: string
  /** The part of its cost that is theirs. */
  earlierUsd: number
  /** Kept until the new agent has completed a turn. */
  former?: FormerAgent
}

/** What is stored about a session. Nothing here says whether it runs: only a live process can. */
export interface SessionRecord {
  id: string
  agent: string
  /** Missing for the agent's default account. */
  account?: string
  takeover?: Takeover
  folder: string
  /** The folder of the workspace that it is in. */
  workspace: string
  /** Empty until the first prompt or the user names it. */
  title: string
  nativeId: string | null
  mode: Mode
  /** `null` until the user chooses one, and empty once they have gone back to the agent's default. */
  model: string | null
  /** The reasoning effort, if the user has chosen one. */
  effort?: string
  createdAt: number
  updatedAt: number
  archived: boolean
  pinned?: boolean
  /** Its work ended, and no window has shown it since. */
  unread?: boolean
  /** As of the end of its last turn. Missing if it has changed nothing. */
  change?: SessionChange
  /** The digest of the change that the user last reviewed. */
  reviewed?: string
  attempt?: Attempt
  opinion?: Opinion
  /** When a reviewer's finding last came or went. */
  findingsChangedAt?: number
  usage: SessionUsage
  /** How the last turn failed. */
  failure: Failure | null
  /** Messages that wait for their turn. */
  queue: Prompt[]
}

/** A session's record, and where it works. */
export interface SessionSummary extends SessionRecord {
  project: Project
  /** The branch of its worktree. In a project's own checkout it has none. */
  branch: string | null
}

export interface Approval extends PermissionRequest {
  id: string
  /** Why the guard wants a person to look. */
  warning?: string
  /** What "Always allow" would remember, if any rule could cover the request. */
  offer?: Offer
}

/** `waiting` is for the user. `paused` is at a limit, and goes on by itself when that resets. */
export type SessionStatus = 'idle' | 'working' | 'background' | 'waiting' | 'stopping' | 'paused' | 'failed'

/** A session as the window sees it: the record, and what its process is doing now. */
export interface SessionView extends SessionSummary {
  /** Each by the start of its text, and without its images. */
  queue: (Prompt & { imageCount?: number })[]
  live?: LiveFacts
  pullRequest?: PullRequest
  status: SessionStatus
  approvals: Approval[]
  /** The tool in use, while there is one. */
  activity?: string
  /** Its host cannot be reached, so all else here is as it was last heard. */
  unreachable?: boolean
}
