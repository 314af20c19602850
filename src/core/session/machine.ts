import type { ExitReason } from '../log.ts'
import { isConnection } from '../policy/request.ts'
import { type Failure, failedToStart, INTERRUPTED, INTERRUPTED_BEFORE_TURN } from './failure.ts'
import type { Approval, Prompt, SessionStatus } from './session.ts'

export interface SessionState {
  process: 'none' | 'starting' | 'up' | 'closing'
  turn: 'none' | 'running' | 'stopping'
  background: number
  approvals: Approval[]
  /** A prompt stays here until a process is up to take it, so a failed start loses nothing. */
  queue: Prompt[]
  /** The turn that is open, or was last, came from a prompt. */
  prompted: boolean
  /** The brief that this turn began with, if it did. */
  brief?: Prompt
  /** The process has other limits or another folder than a new one would get, so it takes no further prompt. */
  outdated?: boolean
  /** The process is that of an agent or an account that the session is leaving, so it takes none either. */
  replaced?: boolean
  /** The process is gone, but its parser may yet say how the turn ended. */
  exiting?: boolean
  /** Signalbox is closing. A stop that follows from that leaves a wait for the next launch. */
  quitting?: boolean
  failure: Failure | null
}

export type SessionEvent =
  | { type: 'submitted'; prompt: Prompt }
  | { type: 'unqueued'; id: string }
  /** Start the process if it is not up, and let a held queue go. */
  | { type: 'woken' }
  /** Start the process if it is not up and has not failed. */
  | { type: 'prompt-expected' }
  | { type: 'stop-requested' }
  | { type: 'close-requested'; reason: ExitReason }
  /** The process has idled, or ignored an interrupt, for too long. */
  | { type: 'timed-out'; reason: ExitReason }
  | { type: 'outdated'; is: boolean }
  /** The process must take no further step. A new one goes on with this prompt, if work was under way. */
  | { type: 'replace-requested'; prompt: Prompt }
  /** Another agent or account is to go on, first with this prompt. A turn that is under way is interrupted. */
  | { type: 'switch-requested'; prompt?: Prompt }
  /** It cannot, so that prompt is taken back, and the session is as it was. */
  | { type: 'switch-failed'; prompt?: string; failure: Failure | null }
  /** Go on by itself at this time, after the limit that has failed the session. */
  | { type: 'wait-requested'; until: number }
  /** Go on after a limit: with this prompt, and then with what the limit has held back. */
  | { type: 'resumed'; prompt?: Prompt }
  | { type: 'spawned' }
  | { type: 'turn-started' }
  | { type: 'turn-ended'; outcome: 'completed' | 'interrupted' }
  | { type: 'failed'; failure: Failure; fatal?: boolean }
  | { type: 'asked'; approval: Approval }
  | { type: 'settled'; id: string }
  | { type: 'background'; count: number }
  /** The process is gone, and `exited` follows. The next process gets the prompt that this one has missed. */
  | { type: 'exiting'; missed?: Prompt }
  | { type: 'exited'; failure?: Failure }

export type SessionEffect =
  | { type: 'spawn' }
  | { type: 'send'; prompt: Prompt }
  | { type: 'interrupt' }
  | { type: 'close'; reason: ExitReason }
  | { type: 'expire'; id: string }

export interface Transition {
  state: SessionState
  effects: SessionEffect[]
}

export function restingState(queue: Prompt[], failure: Failure | null): SessionState {
  return {
    process: 'none',
    turn: 'none',
    background: 0,
    approvals: [],
    queue: holding(queue),
    prompted: false,
    failure,
  }
}

function holding(queue: Prompt[]): Prompt[] {
  return queue.every(({ held }) => held) ? queue : queue.map((prompt) => ({ ...prompt, held: true }))
}

function failing(state: SessionState, failure: Failure): SessionState {
  const isLimit = failure.kind === 'rate-limit'
  // An agent begins a turn by itself when background work ends, and that can fail while a limit stands.
  const standing = state.failure?.kind === 'rate-limit' ? state.failure : undefined
  const unanswered = standing?.unanswered === true || (state.turn !== 'none' && (state.prompted || isLimit))
  const failed: Failure = { ...(standing && !isLimit && isPaused(state) ? standing : failure), unanswered }
  if (standing && isLimit) {
    failed.resetsAt ??= standing.resetsAt
    failed.resumesAt ??= standing.resumesAt
  }
  if (isLimit || standing || failedToStart(failure) || state.process === 'starting')
    failed.heldBack = [...(standing?.heldBack ?? []), ...state.queue.filter(({ held }) => !held).map(({ id }) => id)]
  return { ...state, turn: 'none', queue: holding(state.queue), failure: failed }
}

/** An agent that is signed out, or that dies, may never have read its brief. So that goes back to the queue. */
function takingBriefBack(state: SessionState): SessionState {
  if (!state.brief || state.turn === 'none' || !state.prompted) return state
  return { ...state, turn: 'none', brief: undefined, queue: [state.brief, ...state.queue] }
}

const released = ({ held: _, ...prompt }: Prompt): Prompt => prompt

/** No message makes sense to an agent that has not had its brief. */
function briefFirst(queue: Prompt[]): Prompt[] {
  return [...queue.filter(({ isBrief }) => isBrief).map(released), ...queue.filter(({ isBrief }) => !isBrief)]
}

/** The messages that go when a failure ends, since the user has not held them back. */
export function duePrompts({ queue, failure }: SessionState): Prompt[] {
  return queue.filter(({ id, held, isBrief }) => !held || isBrief || failure?.heldBack?.includes(id))
}

const isPaused = ({ failure }: SessionState): boolean => failure?.resumesAt !== undefined

function withoutWait(failure: Failure | null): Failure | null {
  return failure?.resumesAt === undefined ? failure : { ...failure, resumesAt: undefined }
}

/** Ends a failure. The prompt goes first, and what the user has held back stays so. */
function resuming(state: SessionState, prompt: Prompt | undefined): SessionState {
  const due = duePrompts(state)
  const queue = [
    ...(prompt ? [prompt] : []),
    ...due.map(released),
    ...state.queue.filter((each) => !due.includes(each)),
  ]
  return { ...state, queue: briefFirst(queue), failure: null }
}

/** What the next launch should say if this one goes no further. It is stored in advance, since a crash stores nothing. */
export function failureIfEndedNow(state: SessionState): Failure | null {
  if (state.turn === 'running') return INTERRUPTED
  return state.queue.some(({ held }) => !held) ? INTERRUPTED_BEFORE_TURN : state.failure
}

function to(state: SessionState, ...effects: SessionEffect[]): Transition {
  return { state, effects }
}

function expiring(state: SessionState, ...effects: SessionEffect[]): Transition {
  const expired = state.approvals.map(({ id }): SessionEffect => ({ type: 'expire', id }))
  return to({ ...state, approvals: [] }, ...effects, ...expired)
}

function close(state: SessionState, reason: ExitReason): Transition {
  if (state.process === 'none' || state.process === 'closing') return to(state)
  const turn = state.turn === 'none' ? 'none' : 'stopping'
  return expiring({ ...state, process: 'closing', turn }, { type: 'close', reason })
}

function apply(state: SessionState, event: SessionEvent): Transition {
  switch (event.type) {
    case 'submitted': {
      if (state.failure && isPaused(state)) {
        const failure = { ...state.failure, heldBack: [...(state.failure.heldBack ?? []), event.prompt.id] }
        return to({ ...state, queue: holding([...state.queue, event.prompt]), failure })
      }
      // What was held back goes on waiting, behind what the user wants now.
      const queue = state.queue.toSpliced(state.queue.filter(({ held }) => !held).length, 0, event.prompt)
      return to({ ...state, queue: briefFirst(queue), failure: null })
    }
    case 'unqueued':
      return to({ ...state, queue: state.queue.filter(({ id }) => id !== event.id) })
    case 'woken': {
      const awake = { ...state, queue: state.queue.map(released), failure: null }
      return state.process === 'none' ? to({ ...awake, process: 'starting' }, { type: 'spawn' }) : to(awake)
    }
    case 'prompt-expected':
      if (state.process !== 'none' || state.failure || state.quitting) return to(state)
      return to({ ...state, process: 'starting' }, { type: 'spawn' })
    case 'stop-requested':
      if (state.quitting && isPaused(state)) return to(state)
      if (state.turn === 'running')
        return expiring({ ...state, turn: 'stopping', queue: holding(state.queue) }, { type: 'interrupt' })
      return close({ ...state, queue: holding(state.queue), failure: withoutWait(state.failure) }, 'stopped')
    case 'close-requested': {
      const standing = event.reason === 'stopped' ? withoutWait(state.failure) : state.failure
      const failure = event.reason === 'quit' ? failureIfEndedNow(state) : standing
      const quitting = state.quitting || event.reason === 'quit'
      return close({ ...state, failure, quitting, queue: holding(state.queue) }, event.reason)
    }
    case 'timed-out':
      return close(state, event.reason)
    case 'outdated':
      return to(state.process === 'none' ? state : { ...state, outdated: event.is })
    case 'replace-requested': {
      const isAtWork = state.turn === 'running' || (state.turn === 'none' && state.background > 0)
      return close(isAtWork ? { ...state, queue: [event.prompt, ...state.queue] } : state, 'idle')
    }
    case 'switch-requested': {
      const next = { ...resuming(state, event.prompt), replaced: state.process !== 'none' }
      // An interrupt, unlike an end of the process, lets the agent say what the turn has used.
      if (state.turn === 'running') return expiring({ ...next, turn: 'stopping' }, { type: 'interrupt' })
      return state.turn === 'none' ? close(next, 'idle') : to(next)
    }
    case 'switch-failed': {
      const queue = holding(state.queue.filter(({ id }) => id !== event.prompt))
      return close({ ...state, queue, failure: event.failure }, 'idle')
    }
    case 'wait-requested':
      return to(state.failure ? { ...state, failure: { ...state.failure, resumesAt: event.until } } : state)
    case 'resumed':
      return to(resuming(state, event.prompt))
    case 'spawned':
      return to(state.process === 'starting' ? { ...state, process: 'up' } : state)
    case 'turn-started':
      return to(
        state.turn === 'none' && state.process === 'up' ? { ...state, turn: 'running', prompted: false } : state,
      )
    case 'turn-ended':
      // A background subagent's question outlives the turn that started it.
      if (event.outcome === 'completed' && state.background > 0) return to({ ...state, turn: 'none' })
      return expiring({ ...state, turn: 'none' })
    case 'failed': {
      // What the agent that is leaving could not do is no longer the session's trouble.
      if (state.replaced) return expiring({ ...state, turn: 'none' })
      // An agent reads its sign-in and its conversation when it starts, so the next try needs a new process.
      const needsRestart = event.fatal || event.failure.kind === 'signed-out' || event.failure.kind === 'context-lost'
      const failed = failing(needsRestart ? takingBriefBack(state) : state, event.failure)
      // It also says only once that it is at a limit.
      const isAtLimit = event.failure.resetsAt !== undefined && state.background === 0
      return needsRestart || isAtLimit ? close(failed, 'idle') : expiring(failed)
    }
    case 'asked': {
      // An artifact's server outlives the agent's process.
      const canWait = state.process === 'up' || (state.process === 'none' && isConnection(event.approval.subject))
      if (!canWait || state.turn === 'stopping') return to(state, { type: 'expire', id: event.approval.id })
      return to({ ...state, approvals: [...state.approvals, event.approval] })
    }
    case 'settled':
      return to({ ...state, approvals: state.approvals.filter(({ id }) => id !== event.id) })
    case 'background':
      return to({ ...state, background: event.count })
    case 'exiting': {
      const takenBack = event.missed && { turn: 'none' as const, queue: [event.missed, ...state.queue] }
      return expiring({ ...state, ...takenBack, exiting: true })
    }
    case 'exited':
      return expiring({
        ...(event.failure && !state.replaced ? failing(takingBriefBack(state), event.failure) : state),
        process: 'none',
        turn: 'none',
        background: 0,
        outdated: false,
        replaced: false,
        exiting: false,
      })
  }
}

/** Moves the queue along, if nothing stands in its way. */
function advance({ state, effects }: Transition): Transition {
  if (state.exiting) return { state, effects }
  const [prompt, ...queue] = state.queue
  const hasPrompt = prompt !== undefined && !prompt.held
  const isBetweenTurns = state.process === 'up' && state.turn === 'none'
  // Work in the background goes on until the user wants something new.
  const isOutdated = state.outdated && (hasPrompt || isIdle(state))
  if (isBetweenTurns && (isOutdated || state.replaced)) {
    const closed = close(state, 'idle')
    return to(closed.state, ...effects, ...closed.effects)
  }
  if (!hasPrompt || state.turn !== 'none') return { state, effects }
  if (state.process === 'none') return to({ ...state, process: 'starting' }, ...effects, { type: 'spawn' })
  if (state.process !== 'up') return { state, effects }
  const brief = prompt.isBrief ? prompt : undefined
  return to({ ...state, turn: 'running', prompted: true, brief, queue }, ...effects, { type: 'send', prompt })
}

/** Applies an event, and lists what must be done about it. */
export function transition(state: SessionState, event: SessionEvent): Transition {
  return advance(apply(state, event))
}

export function statusOf(state: SessionState): SessionStatus {
  if (state.approvals.length > 0) return 'waiting'
  if (state.turn === 'stopping' || (state.process === 'closing' && state.background > 0)) return 'stopping'
  if (state.turn === 'running' || state.queue.some(({ held }) => !held)) return 'working'
  if (state.failure) return isPaused(state) ? 'paused' : 'failed'
  return state.background > 0 ? 'background' : 'idle'
}

/** A process is up with nothing to do. */
export function isIdle(state: SessionState): boolean {
  return state.process === 'up' && state.turn === 'none' && state.background === 0 && state.approvals.length === 0
}
