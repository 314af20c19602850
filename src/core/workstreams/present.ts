import type { PullRequest } from '../forge/pull-request.ts'
import type { SessionView } from '../session/session.ts'
import { count } from '../text.ts'
import { type Batch, type Halt, isDue, isSingle, type Phase, type Workstream } from './batch.ts'
import { findHeld, missingFor } from './schedule.ts'
import type { BatchView, Standing, WorkstreamAction, WorkstreamState, WorkstreamView } from './view.ts'

/** What is known only while Signalbox runs. */
export interface Live {
  /** What a workstream is doing, if it is in the middle of a step. */
  stepOf(id: string): string | undefined
  standingOf(id: string): Standing | undefined
  pullRequestOf(worktree: string): PullRequest | undefined
  sessionOf(id: string): (Pick<SessionView, 'title' | 'usage'> & Partial<SessionView>) | undefined
}

export const WAITS_FOR_LIMIT = 'Waits for a limit to reset'

const AT_REST: Partial<Record<Phase, string>> = {
  open: 'Not merged yet',
  review: 'Waits for your review',
  published: 'Its pull request is open',
  merged: 'Merged',
}

const HALTED: Record<Halt['kind'], string> = {
  waiting: 'Waits for you',
  failed: 'Failed',
  unchanged: 'Failed',
  stopped: 'Stopped',
  interrupted: 'Signalbox ended before it did',
}

function stateOf(workstream: Workstream, batch: Batch, heldBy?: string, step?: string): [WorkstreamState, string] {
  const { phase, halt, unticked = [] } = workstream
  if (halt) return [halt.kind === 'unchanged' ? 'failed' : halt.kind, HALTED[halt.kind]]
  if (phase === 'merged' && unticked.length > 0)
    return [phase, `Merged, without ${count(unticked.length, 'unticked file')}`]
  if (!isDue(workstream)) return [phase, AT_REST[phase] ?? '']
  if (step !== undefined) return [phase, step]
  if (heldBy !== undefined) return ['held', `Held back by ${heldBy}`]
  return ['queued', `Waits for ${missingFor(workstream, batch).join(', ') || 'a free place'}`]
}

/** Merging nothing counts a spec as built and sets its dependents going, so the agent must have finished. */
const hasResult = ({ phase, diff, halt }: Workstream): boolean =>
  (phase === 'working' || phase === 'review') && (Boolean(diff?.files) || halt?.kind === 'unchanged')

function actionsFor(workstream: Workstream, state: WorkstreamState, batch: Batch): WorkstreamAction[] {
  switch (state) {
    case 'queued':
    case 'preparing':
    case 'working':
    case 'updating':
    case 'merging':
      return ['stop']
    case 'open':
    case 'waiting':
      if (batch.options.pullRequests) return ['retry', 'update']
      return isSingle(batch) ? ['merge', 'update'] : ['merge']
    case 'review':
      return ['approve', 'reject']
    case 'published':
      return ['update']
    case 'held':
    case 'merged':
      return []
    case 'failed':
    case 'stopped':
    case 'interrupted':
      return workstream.start && (isSingle(batch) || hasResult(workstream)) ? ['retry', 'merge'] : ['retry']
  }
}

function presentOne(workstream: Workstream, batch: Batch, live: Live, heldBy?: string): WorkstreamView {
  const { spec, agent, halt, branch, worktree, checkout, diff, startedAt, endedAt, restedMs } = workstream
  const [state, step] = stateOf(workstream, batch, heldBy, live.stepOf(spec.id))
  const known = [workstream.session, ...workstream.sideSessions].filter((id) => live.sessionOf(id))
  const own = live.sessionOf(workstream.session)
  const asking = known.find((id) => live.sessionOf(id)?.approvals?.length)
  const tool = state === 'working' && own?.activity
  const canDiscard = checkout !== 'none' && !isDue(workstream)
  const isPaused = isDue(workstream) && known.some((id) => live.sessionOf(id)?.status === 'paused')
  const resting = isPaused ? WAITS_FOR_LIMIT : step
  const doing = tool ? `Using ${tool}` : resting
  return {
    id: spec.id,
    title: (isSingle(batch) && own?.title) || spec.title,
    file: spec.file || undefined,
    agent: own?.agent ?? agent,
    dependsOn: spec.dependsOn.filter((id) => batch.workstreams.some((other) => other.spec.id === id && !other.retired)),
    verify: spec.verify,
    state,
    step: asking ? 'Has a question for you' : doing,
    problem: halt?.problem,
    can: [...actionsFor(workstream, state, batch), ...(canDiscard ? ['discard' as const] : [])],
    session: own && workstream.session,
    sideSession: known.findLast((id) => id !== workstream.session),
    asking,
    ...(checkout !== 'none' && {
      branch,
      worktree,
      standing: live.standingOf(spec.id),
      pullRequest: live.pullRequestOf(worktree),
    }),
    diff,
    unticked: workstream.unticked,
    costUsd: known.reduce((sum, id) => sum + (live.sessionOf(id)?.usage.costUsd ?? 0), 0),
    startedAt,
    endedAt,
    restedMs,
  }
}

export function present(batch: Batch, live: Live): BatchView {
  const { id, repository, specsFolder, base, options, createdAt } = batch
  const held = findHeld(batch)
  const current = batch.workstreams.filter(({ retired }) => !retired)
  const workstreams = current.map((each) => presentOne(each, batch, live, held.get(each.spec.id)))
  const running = current.some(({ spec }) => live.stepOf(spec.id) !== undefined)
  const merged = workstreams.every(({ state }) => state === 'merged')
  const published = workstreams.every(({ state }) => state === 'merged' || state === 'published')
  const notMerged = published ? 'published' : 'unfinished'
  const atRest = merged ? 'merged' : notMerged
  const state = running ? 'running' : atRest
  return { id, repository, specsFolder, base, options, state, createdAt, workstreams }
}
