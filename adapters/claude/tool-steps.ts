import { BoundedMap } from '#core/bounded-map.ts'
import { textParts } from '#core/transcript/content.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { Action, Observation } from '#core/transcript/tools.ts'
import { actionOf } from './actions.ts'
import type { SystemMessageOf, ToolUseBlock } from './messages.ts'
import { backgroundObservation, observationOf, wasStopped } from './observations.ts'
import { createTodos } from './todos.ts'
import type { ToolResult } from './tool-results.ts'

/** More calls than this without a result will never get one. */
const OPEN_CALLS = 1000
/** One for each agent that is loading a skill at the same moment. */
const LOADING_SKILLS = 64

const SKILL_LEAD = /^Base directory for this skill: .*\n+/

type Notification = SystemMessageOf<'task_notification'>

interface Call {
  block: ToolUseBlock
  action: Action
  parentKey: string | undefined
  background?: boolean
  /** Set once its result has said that it goes on: what it had printed by then. */
  printed?: string
  /** A quick task can end before that result. */
  ending?: Notification
}

function callEntry({ block, action, parentKey, background }: Call, ts: string): Entry {
  return {
    kind: 'tool_call',
    ts,
    parentKey,
    toolUseId: block.id,
    name: block.name,
    input: block.input,
    action,
    background,
  }
}

function resultEntry(toolUseId: string, call: Call | undefined, observation: Observation, ts: string) {
  const { is_error: isError } = observation
  const about = { toolUseId, toolName: call?.block.name, parentKey: call?.parentKey }
  return { kind: 'tool_result', ts, ...about, content: '', isError, observation } satisfies Entry
}

/** Whether a result only says that the work has started. */
function goesOn(call: Call, { isError, details }: ToolResult): boolean {
  if (isError || details?.status === 'completed') return false
  if (details?.stdout !== undefined) return details.backgroundTaskId !== undefined
  return call.background === true || details?.status === 'async_launched'
}

/** Pairs Claude's tool calls with their results, whichever format they are read from. */
export function createToolSteps() {
  const calls = new BoundedMap<string, Call>(OPEN_CALLS)
  const skills = new BoundedMap<string | undefined, Call>(LOADING_SKILLS)
  /** For each background task, the call that started it. */
  const tasks = new BoundedMap<string, string>(OPEN_CALLS)
  const todoAction = createTodos()

  function endBackground(call: Call, ending: Notification, ts: string): Entry[] {
    calls.delete(call.block.id)
    const observation = backgroundObservation(call.action, call.printed ?? '', ending)
    return [{ ...resultEntry(call.block.id, call, observation, ts), interrupted: ending.status === 'stopped' }]
  }

  function moveToBackground(call: Call, printed: string, ts: string): Entry[] {
    call.background = true
    call.printed = printed
    const entries = [callEntry(call, ts)]
    if (printed) entries.push({ kind: 'tool_progress', ts, toolUseId: call.block.id, text: printed })
    return call.ending ? [...entries, ...endBackground(call, call.ending, ts)] : entries
  }

  return {
    call(block: ToolUseBlock, parentKey: string | undefined, ts: string): Entry[] {
      const call = { block, parentKey, action: todoAction(block) ?? actionOf(block.name, block.input) }
      calls.set(block.id, call)
      return [callEntry(call, ts)]
    },

    result(id: string, result: ToolResult, parentKey: string | undefined, ts: string): Entry[] {
      const call = calls.get(id)
      // The call is in an earlier run, which shows that it was cut short.
      if (!call && wasStopped(result)) return []
      if (call && goesOn(call, result)) {
        const task = result.details?.backgroundTaskId ?? result.details?.agentId
        if (task !== undefined) tasks.set(task, id)
        return moveToBackground(call, result.details?.stdout ?? '', ts)
      }
      calls.delete(id)
      if (call?.action.kind === 'InvokeSkillAction' && !result.isError) skills.set(parentKey, call)
      const observation = observationOf(call && (todoAction(call.block, result) ?? call.action), result)
      return [{ ...resultEntry(id, call, observation, ts), parentKey, interrupted: wasStopped(result) }]
    },

    callOfTask: (task: string): string | undefined => tasks.get(task),
    isInBackground: (id: string): boolean => calls.get(id)?.background === true,

    taskStarted({ tool_use_id, is_backgrounded }: SystemMessageOf<'task_started'>): void {
      const call = calls.get(tool_use_id)
      if (call && is_backgrounded) call.background = true
    },

    taskEnded(ending: Notification, ts: string): Entry[] {
      const call = calls.get(ending.tool_use_id)
      if (!call) return []
      call.ending = ending
      return call.printed === undefined ? [] : endBackground(call, ending, ts)
    },

    /** A skill's knowledge comes as the user message after its result. Any other text gives nothing. */
    knowledge(text: string, parentKey: string | undefined, ts: string): Entry[] {
      const call = skills.get(parentKey)
      skills.delete(parentKey)
      if (call?.action.kind !== 'InvokeSkillAction') return []
      const content = textParts(text.replace(SKILL_LEAD, ''))
      const skill_name = call.action.name
      return [
        resultEntry(call.block.id, call, { kind: 'InvokeSkillObservation', is_error: false, content, skill_name }, ts),
      ]
    },

    /** The model has gone on, so no knowledge is coming: a skill that runs as a subagent sends none. */
    expectNoKnowledge(parentKey: string | undefined): void {
      skills.delete(parentKey)
    },
  }
}
