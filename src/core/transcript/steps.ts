import { BoundedMap } from '../bounded-map.ts'
import type { Asked, Decision } from '../policy/request.ts'
import type { Refusal } from '../sandbox/refusal.ts'
import { tail } from '../text.ts'
import { changesOf } from './changes.ts'
import { textParts } from './content.ts'
import type { EntryOf } from './entry.ts'
import type { ItemId, StepItem, StepState } from './item.ts'
import type { Ledger } from './ledger.ts'
import { countLines } from './line-counts.ts'
import type { NewSlot } from './texts.ts'
import type { Observation } from './tools.ts'

/** More steps than this without a result will never get one. */
const RUNNING_STEPS = 1000
/** A finished step is held whole, for a late update that follows its result closely. */
const FINISHED_STEPS = 16
/** A live tail shows a few lines; the whole output comes with the result. */
const PROGRESS_CHARS = 4000
/** A refusal can reach the log this long after the result of the step that met it. */
const LATE_REFUSAL_MS = 2000
const STEP_REFUSALS = 20
/** A turn's list of files is a summary, not an inventory. */
const TURN_FILES = 1000

function stateOf(step: StepItem, observation: Observation, interrupted: boolean): StepState {
  if (step.decision?.verdict === 'deny') return 'denied'
  if (interrupted || (step.decision?.verdict === 'expired' && observation.is_error)) return 'interrupted'
  if (observation.kind === 'UserRejectObservation') return 'denied'
  const isCommand = observation.kind === 'TerminalObservation' || observation.kind === 'ExecuteBashObservation'
  const commandFailed = isCommand && (observation.exit_code || observation.timeout)
  return observation.is_error || commandFailed ? 'failed' : 'done'
}

export interface Steps {
  /** A step that is running, or has only just finished. */
  find(callId: string): StepItem | undefined
  call(entry: EntryOf<'tool_call'>, newSlot: NewSlot): void
  progress(entry: EntryOf<'tool_progress'>): void
  result(entry: EntryOf<'tool_result'>, newSlot: NewSlot, ts: number): void
  ask(request: Asked): void
  decide(decision: Decision, ts: number): void
  /** Puts a refusal on the step that most likely met it. Gives whether there is one. */
  blame(refusal: Refusal, ts: number): boolean
  /** An agent gets an answer only once it is in the log, so a step that has none there did not run. */
  expireRequests(ts: number): void
  /** Counts one more item inside a step, and gives that step's id. */
  adopt(callId: string): ItemId | undefined
  /** Ends the steps that a turn left running. Background ones, and those inside them, go on unless `all`. */
  abandon(all: boolean): void
  /** The files that were changed since the last call. */
  takeFiles(): string[]
}

/** Pairs tool calls with their decisions and results. */
export function createSteps(ledger: Ledger): Steps {
  const finished = new BoundedMap<string, StepItem>(FINISHED_STEPS)
  const running = new BoundedMap<string, StepItem>(RUNNING_STEPS, (step) => finish(step, 'interrupted'))
  // An agent may ask about a step before it announces it.
  const earlyDecisions = new BoundedMap<string, Decision>(RUNNING_STEPS)
  const unanswered = new BoundedMap<string, Asked>(RUNNING_STEPS)
  const startedAt = new WeakMap<StepItem, number>()
  const files = new Set<string>()
  /** The agent's plan file, which does not count among the turn's changed files. */
  let planFile: string | undefined
  let lastResult: { step: StepItem; ts: number } | undefined

  const find = (callId: string) => running.get(callId) ?? finished.get(callId)

  function finish(step: StepItem, state: StepState): void {
    step.state = state
    running.delete(step.toolCallId)
    finished.set(step.toolCallId, step)
    ledger.put(step)
  }

  function start(callId: string | undefined, toolName: string, newSlot: NewSlot): StepItem {
    const at = newSlot()
    const step: StepItem = { ...at, kind: 'step', state: 'running', toolCallId: callId ?? at.id, toolName }
    const decision = earlyDecisions.get(step.toolCallId)
    if (decision) step.decision = decision
    earlyDecisions.delete(step.toolCallId)
    running.set(step.toolCallId, step)
    return step
  }

  function measure(step: StepItem): void {
    const changes = changesOf(step.action, step.observation)
    if (changes.length === 0) return
    step.lines = countLines(changes)
    if (step.state !== 'done') return
    for (const change of changes) if (files.size < TURN_FILES) files.add(change.moved_to ?? change.path)
  }

  function decide(decision: Decision, ts: number): void {
    if (decision.toolCallId === undefined) return
    unanswered.delete(decision.toolCallId)
    const step = find(decision.toolCallId)
    if (!step) {
      earlyDecisions.set(decision.toolCallId, decision)
      return
    }
    step.decision = decision
    // The time that a step waited for the user is not time that it ran.
    startedAt.set(step, ts)
    if (decision.verdict === 'deny') finish(step, 'denied')
    else ledger.put(step)
  }

  return {
    find,
    decide,

    call(entry: EntryOf<'tool_call'>, newSlot: NewSlot): void {
      const known = entry.toolUseId === undefined ? undefined : find(entry.toolUseId)
      const step = known ?? start(entry.toolUseId, entry.name, newSlot)
      step.toolName = entry.name
      step.action = entry.action ?? { kind: 'OtherAction', data: entry.input }
      if (step.action.kind === 'PlanAction') planFile = step.action.path ?? planFile
      if (entry.background) step.background = true
      measure(step)
      ledger.put(step)
    },

    progress(entry: EntryOf<'tool_progress'>): void {
      const step = running.get(entry.toolUseId)
      if (!step) return
      step.progress = tail(entry.delta ? (step.progress ?? '') + entry.text : entry.text, PROGRESS_CHARS)
      ledger.put(step)
    },

    result(entry: EntryOf<'tool_result'>, newSlot: NewSlot, ts: number): void {
      // A result that names no call belongs to the newest one; one that names an unknown call stands alone.
      const known = entry.toolUseId ? find(entry.toolUseId) : [...running.values()].at(-1)
      const step = known ?? start(entry.toolUseId || undefined, entry.toolName ?? 'Tool', newSlot)
      step.observation = entry.observation ?? {
        kind: 'OtherObservation',
        is_error: entry.isError,
        content: textParts(entry.content),
      }
      if (known) step.durationMs = Math.max(0, ts - (startedAt.get(step) ?? step.ts))
      if (!entry.interrupted) delete step.progress
      finish(step, stateOf(step, step.observation, entry.interrupted ?? false))
      measure(step)
      lastResult = { step, ts }
    },

    blame(refusal: Refusal, ts: number): boolean {
      const justEnded = lastResult && ts - lastResult.ts < LATE_REFUSAL_MS ? lastResult.step : undefined
      const open = [...running.values()]
      // An artifact announces all its actions at once, and carries them out in turn.
      const atWork = open.findLast(({ background, artifact }) => !background && artifact?.stage !== 'waiting')
      const step = atWork ?? justEnded ?? open.findLast(({ background }) => background)
      if (!step) return false
      step.refusals = [...(step.refusals ?? []), refusal].slice(0, STEP_REFUSALS)
      ledger.put(step)
      return true
    },

    ask({ tool, toolCallId, summary }: Asked): void {
      if (toolCallId !== undefined) unanswered.set(toolCallId, { tool, toolCallId, summary })
    },

    expireRequests(ts: number): void {
      for (const request of [...unanswered.values()]) decide({ verdict: 'expired', ...request }, ts)
    },

    adopt(callId: string): ItemId | undefined {
      const step = find(callId)
      if (!step) return undefined
      step.children = (step.children ?? 0) + 1
      ledger.put(step)
      return step.id
    },

    abandon(all: boolean): void {
      const spared = new Set<ItemId | undefined>()
      for (const step of [...running.values()]) {
        if (!all && (step.background || (step.parent && spared.has(step.parent)))) spared.add(step.id)
        else finish(step, step.decision?.verdict === 'deny' ? 'denied' : 'interrupted')
      }
    },

    takeFiles(): string[] {
      const taken = [...files].filter((file) => file !== planFile)
      files.clear()
      return taken
    },
  }
}
