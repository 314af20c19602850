import { BoundedMap } from '#core/bounded-map.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { Action, Observation } from '#core/transcript/tools.ts'
import { OPEN_REQUESTS } from '../requests.ts'
import { todoStatus } from '../tool-conventions.ts'
import { RUNNING_STEPS } from './activity.ts'
import { COMMAND_TOOL, QUESTION_TOOL, type ToolItem, toolNameOf } from './items.ts'
import type { ParamsOf, RequestId } from './messages.ts'
import { answersIn, type QuestionRequest, questionsOf } from './questions.ts'
import { actionOf, observationOf } from './tool-steps.ts'

/** When an entry happened, and inside which subagent's step. */
export interface At {
  ts: string
  parentKey?: string
}

export function callEntry(at: At, toolUseId: string, name: string, action: Action, background?: boolean): Entry {
  return { ...at, kind: 'tool_call', toolUseId, name, input: action, action, background }
}

export function resultEntry(at: At, toolUseId: string, observation: Observation, interrupted?: boolean): Entry {
  return { ...at, kind: 'tool_result', toolUseId, content: '', isError: observation.is_error, observation, interrupted }
}

export interface Steps {
  start(at: At, threadId: string, tool: ToolItem): Entry[]
  end(at: At, tool: ToolItem): Entry[]
  /** Codex reports a step that an interrupt ends as declined or failed, which it was not. */
  stop(threadId: string): void
  /** Marks the commands that go on after their turn. */
  endTurn(ts: string, threadId: string): Entry[]
  plan(at: At, plan: ParamsOf<'turn/plan/updated'>['plan']): Entry[]
  /** Input to a running command. Empty input is only Codex looking for more output. */
  typed(at: At, text: string): Entry[]
  ask(at: At, id: RequestId, request: QuestionRequest): Entry[]
  /** Codex never repeats an answer, so it is read from what was sent. */
  answer(ts: string, id: RequestId, reply: unknown): Entry[]
}

/** Turns tools, plans and questions into steps. */
export function createSteps(): Steps {
  const running = new BoundedMap<string, { threadId: string; tool: ToolItem; isStopped?: boolean }>(RUNNING_STEPS)
  const questions = new BoundedMap<RequestId, QuestionRequest>(OPEN_REQUESTS)
  let unnamed = 0

  const call = (at: At, tool: ToolItem, background?: boolean) =>
    callEntry(at, tool.id, toolNameOf(tool), actionOf(tool), background)

  /** A step that Codex reports only when it is over, and gives no id. */
  function instant(at: At, name: string, action: Action, observation: Observation): Entry[] {
    const id = `${name}-${++unnamed}`
    return [callEntry(at, id, name, action), resultEntry(at, id, observation)]
  }

  return {
    start(at: At, threadId: string, tool: ToolItem): Entry[] {
      running.set(tool.id, { threadId, tool })
      return [call(at, tool)]
    },

    end(at: At, tool: ToolItem): Entry[] {
      const started = running.get(tool.id)
      running.delete(tool.id)
      const observation = observationOf(tool)
      const result = resultEntry(at, tool.id, observation, started?.isStopped && observation.is_error)
      // The call again, because some tools are announced before their input is known.
      return [call(at, tool), result]
    },

    stop(threadId: string): void {
      for (const step of running.values()) if (step.threadId === threadId) step.isStopped = true
    },

    endTurn(ts: string, threadId: string): Entry[] {
      return [...running.values()]
        .filter((step) => step.threadId === threadId && step.tool.type === 'commandExecution' && !step.isStopped)
        .map(({ tool }) => call({ ts }, tool, true))
    },

    plan(at: At, plan: ParamsOf<'turn/plan/updated'>['plan']): Entry[] {
      const task_list = plan.map(({ step, status }) => ({ title: step, status: todoStatus(status) }))
      const observation: Observation = { kind: 'TaskTrackerObservation', is_error: false, content: [], task_list }
      return instant(at, 'update_plan', { kind: 'TaskTrackerAction', command: 'plan', task_list }, observation)
    },

    typed(at: At, text: string): Entry[] {
      if (text === '') return []
      const observation: Observation = { kind: 'TerminalObservation', is_error: false, content: [] }
      return instant(at, COMMAND_TOOL, { kind: 'TerminalAction', command: text, is_input: true }, observation)
    },

    ask(at: At, id: RequestId, request: QuestionRequest): Entry[] {
      questions.set(id, request)
      return [callEntry(at, request.itemId, QUESTION_TOOL, { kind: 'QuestionAction', questions: questionsOf(request) })]
    },

    answer(ts: string, id: RequestId, reply: unknown): Entry[] {
      const request = questions.get(id)
      questions.delete(id)
      if (!request) return []
      const answers = answersIn(request, reply)
      const is_error = Object.keys(answers).length === 0
      return [resultEntry({ ts }, request.itemId, { kind: 'QuestionObservation', is_error, content: [], answers })]
    },
  }
}
