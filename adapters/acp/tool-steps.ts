import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import type { Entry } from '#core/transcript/entry.ts'
import { actionOf, todosIn } from './actions.ts'
import { createCalls, isFinished, toolNameOf } from './calls.ts'
import type { MessageOf, PermissionParams, PlanEntry, RpcId, ToolUpdate } from './messages.ts'
import { observationOf, outputOf, rejectionOf } from './observations.ts'

/** A result follows its approval closely; only so many tools run side by side. */
const REMEMBERED_REQUESTS = 256

const selection = z.object({ outcome: z.object({ optionId: z.string() }) })

/** Turns tool calls, their approvals and plans into entries. */
export function createToolSteps() {
  const calls = createCalls()
  const asked = new BoundedMap<RpcId, { callId: string; options: PermissionParams['options'] }>(REMEMBERED_REQUESTS)
  const rejected = new BoundedMap<string, true>(REMEMBERED_REQUESTS)
  let plans = 0

  function update(change: ToolUpdate, stopped: boolean, ts: string): Entry[] {
    const call = calls.merge(change)
    const action = actionOf(call)
    const toolUseId = call.id
    const step: Entry = { kind: 'tool_call', ts, toolUseId, name: toolNameOf(call), input: call.input, action }
    if (!isFinished(call)) {
      const text = action.kind === 'TerminalAction' && call.status === 'in_progress' ? outputOf(call) : ''
      return text ? [step, { kind: 'tool_progress', ts, toolUseId, text }] : [step]
    }
    const isError = call.status === 'failed'
    const wasRejected = rejected.delete(toolUseId) && isError
    const observation = wasRejected ? rejectionOf(call) : observationOf(action, call)
    const interrupted = stopped && isError && !wasRejected
    return [step, { kind: 'tool_result', ts, toolUseId, content: '', isError, observation, interrupted }]
  }

  return {
    update,
    isKnown: ({ toolCallId }: ToolUpdate) => calls.find(toolCallId) !== undefined,

    /** A request may be the first, or the only, to carry the command or the diff. */
    ask(id: RpcId, { toolCall, options }: PermissionParams, ts: string): Entry[] {
      asked.set(id, { callId: toolCall.toolCallId, options })
      return update({ ...toolCall, status: 'pending' }, false, ts)
    },

    answer({ id, result }: MessageOf<'response'>): void {
      const request = asked.get(id)
      asked.delete(id)
      const chosen = selection.safeParse(result).data?.outcome.optionId
      const option = request?.options.find(({ optionId }) => optionId === chosen)
      if (request && option?.kind.startsWith('reject')) rejected.set(request.callId, true)
    },

    plan(entries: PlanEntry[], ts: string): Entry[] {
      const toolUseId = `acp-plan-${++plans}`
      const task_list = todosIn(entries)
      const action = { kind: 'TaskTrackerAction', command: 'plan', task_list } as const
      return [
        { kind: 'tool_call', ts, toolUseId, name: 'plan', input: { entries }, action },
        {
          kind: 'tool_result',
          ts,
          toolUseId,
          content: '',
          isError: false,
          observation: { kind: 'TaskTrackerObservation', is_error: false, content: [], task_list },
        },
      ]
    },
  }
}
