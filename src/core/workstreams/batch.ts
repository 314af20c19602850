import type { DiffSize } from '../changes/size.ts'
import type { Spec } from './spec.ts'
import type { RunOptions } from './view.ts'

/** How often a failed `verify` or git hook goes back to the agent. One that fails three times needs a person. */
export const MAX_REPAIRS = 2

/** What a workstream does next. Each phase can be run again from its start, which is all that recovery takes. */
export type Phase =
  'queued' | 'preparing' | 'working' | 'open' | 'updating' | 'review' | 'merging' | 'published' | 'merged'

/** Why a workstream stays in its phase until the user acts. */
export interface Halt {
  /** `unchanged`: the agent finished without changing anything. It is shown as a failure, but can be merged. */
  kind: 'waiting' | 'failed' | 'unchanged' | 'stopped' | 'interrupted'
  problem?: string
}

export interface Workstream {
  /** For a single session, the spec has no file and no body. */
  spec: Spec
  agent: string
  phase: Phase
  halt?: Halt
  branch: string
  /** The branch that Signalbox made for a single session. A spec's is known by its name. */
  madeBranch?: string
  worktree: string
  /** Nobody works in a worktree until it is `made`. It is `ready` after its set-up. */
  checkout: 'none' | 'made' | 'ready'
  /** The commit that its branch started from. */
  start?: string
  /** The ignored files that were copied into it, which are never committed. */
  copied: string[]
  /** The files that the user left out of a commit. They stay uncommitted until the user commits them. */
  unticked?: string[]
  /** The commits that Signalbox made with the repository's hooks. */
  hooked?: string[]
  /** Chosen before the session exists, so that a kill cannot leave a session that no workstream knows. */
  session: string
  /** The sessions of its commands and conflict agents, oldest first. */
  sideSessions: string[]
  /** What the agent is told next, in place of the spec. */
  feedback?: string
  /** The turn that is under way is the user's own, so there is nothing to send. */
  told?: boolean
  /** The agent has finished, and a kill or a fault around git came before the commit. Only that is left to do. */
  awaitsCommit?: boolean
  /** Its merge makes one commit, with this message. */
  squashMessage?: string
  /** The branch of the spec that its pull request is stacked on. It takes the place of the batch's base. */
  stackedOn?: string
  /** Its branch is a stranger's, and the user did not want the set-up command to run on it. */
  skipsSetup?: boolean
  repairs: number
  /** It has been merged or published once, whatever it has been told since. */
  landed?: boolean
  /** The two commits between which its latest merge lies. */
  range?: { from: string; to: string }
  diff?: DiffSize
  /** Its spec is gone. It is kept only until its worktree is cleaned up. */
  retired?: boolean
  startedAt?: number
  endedAt?: number
  /** How long it has stood still between the two: stopped, failed, or waiting for the user. */
  restedMs?: number
}

export interface Batch {
  id: string
  repository: string
  /** The repository's first commit, which tells it from a later one at the same path. */
  root: string
  /** Missing for a single session. */
  specsFolder?: string
  base: string
  /** Holds its worktrees. */
  folder: string
  options: RunOptions
  createdAt: number
  /** Each after the ones that it depends on. */
  workstreams: Workstream[]
}

export type WorkstreamEvent =
  | { type: 'started' | 'prepared' | 'worked' | 'update-requested' | 'published' | 'merged' | 'retried' }
  | { type: 'merge-requested'; squashMessage?: string }
  /** The user sent its session a message. */
  | { type: 'told' }
  | { type: 'rejected'; feedback: string }
  | { type: 'check-failed'; feedback: string; problem: string }
  | { type: 'halted'; halt: Halt }

export const halted = (kind: Halt['kind'], problem?: string): WorkstreamEvent => ({
  type: 'halted',
  halt: { kind, problem },
})

export const isSingle = (batch: Pick<Batch, 'specsFolder'>): boolean => batch.specsFolder === undefined

export const specIdsOf = (batch: Batch | undefined): string[] => batch?.workstreams.map(({ spec }) => spec.id) ?? []

/** The batch as one workstream sees it. */
export const seenFrom = (batch: Batch, { stackedOn }: Workstream): Batch =>
  stackedOn === undefined ? batch : { ...batch, base: stackedOn }

/** Whether there is a next step that does not wait for the user. */
export const isDue = ({ phase, halt, retired }: Workstream): boolean =>
  !halt && !retired && phase !== 'open' && phase !== 'review' && phase !== 'published' && phase !== 'merged'

function afterWork({ landed, diff }: Workstream, batch: Batch): Phase {
  if (isSingle(batch)) return landed && diff?.files === 0 ? 'merged' : 'open'
  return batch.options.review && diff?.files !== 0 ? 'review' : 'merging'
}

function changesFor(workstream: Workstream, event: WorkstreamEvent, batch: Batch): Partial<Workstream> {
  const { phase, repairs } = workstream
  switch (event.type) {
    case 'started':
      return { phase: 'preparing' }
    case 'prepared':
      return { phase: isSingle(batch) ? 'open' : 'working' }
    case 'worked':
      return { phase: afterWork(workstream, batch), feedback: undefined }
    case 'told':
      return { phase: 'working', told: true, repairs: 0 }
    case 'rejected':
      return { phase: 'working', feedback: event.feedback }
    case 'merge-requested':
      return { phase: 'merging', feedback: undefined, repairs: 0, squashMessage: event.squashMessage }
    case 'update-requested':
      return { phase: 'updating', feedback: undefined, repairs: 0 }
    case 'check-failed':
      return repairs < MAX_REPAIRS
        ? { phase: 'working', feedback: event.feedback, repairs: repairs + 1 }
        : { halt: { kind: 'failed', problem: event.problem } }
    case 'published':
      return { phase: 'published', landed: true }
    case 'merged':
      return { phase: 'merged', landed: true }
    case 'halted':
      return { halt: event.halt }
    case 'retried':
      return { phase: phase === 'review' && !batch.options.review ? 'merging' : phase, repairs: 0 }
  }
}

export function advance(workstream: Workstream, event: WorkstreamEvent, batch: Batch, now: number): Workstream {
  const awaitsCommit = event.type === 'halted' || event.type === 'retried' ? workstream.awaitsCommit : undefined
  const next = {
    ...workstream,
    halt: undefined,
    told: undefined,
    awaitsCommit,
    ...changesFor(workstream, event, batch),
  }
  if (next.phase === 'queued') return next
  const { startedAt = now, endedAt, restedMs = 0 } = workstream
  if (!isDue(next)) return { ...next, startedAt, endedAt: endedAt ?? now }
  if (endedAt === undefined) return { ...next, startedAt }
  return { ...next, startedAt, endedAt: undefined, restedMs: restedMs + Math.max(0, now - endedAt) }
}

/** Takes a spec as it is now. Work that was finished for another text goes back to the agent. */
export function revise(workstream: Workstream, spec: Spec): Workstream {
  // Its check goes on guarding later merges, so that can still change.
  if (workstream.landed) return { ...takeCheck(workstream, spec), retired: undefined }
  const revised = { ...workstream, spec, retired: undefined }
  if (spec.body === workstream.spec.body) return revised
  const finished = workstream.phase === 'review' || workstream.phase === 'merging'
  return { ...revised, feedback: undefined, awaitsCommit: undefined, phase: finished ? 'working' : workstream.phase }
}

export type Take = (workstream: Workstream, spec: Spec) => Workstream

/** For work that is under way or finished. */
export const takeCheck: Take = (workstream, { verify }) => ({ ...workstream, spec: { ...workstream.spec, verify } })

/** For work that starts again. Its agent and its dependencies change only with a new run, which checks them all. */
export const takeText: Take = (workstream, { title, body, verify }) =>
  revise(workstream, { ...workstream.spec, title, body, verify })
