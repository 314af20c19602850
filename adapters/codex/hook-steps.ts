import { BoundedMap } from '#core/bounded-map.ts'
import type { PermissionRequest } from '#core/policy/request.ts'
import { textParts } from '#core/transcript/content.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { Action, Observation } from '#core/transcript/tools.ts'
import { MCP_NAME } from '../tool-conventions.ts'
import { RUNNING_STEPS } from './activity.ts'
import { type HookCall, hookAnswer, requestFor } from './hook-calls.ts'
import type { RequestId } from './messages.ts'
import { type At, callEntry, resultEntry } from './steps.ts'

const NOT_RUN = 'Codex did not carry this out: one of its own rules forbids it, or it was not valid.'

/** Codex announces a step only once the hook has let it through. Until then, the hook's lines stand for it. */
export interface HookSteps {
  ask(at: At, threadId: string, id: RequestId, call: HookCall): Entry[]
  answer(id: RequestId, reply: unknown, ts: string): Entry[]
  /** Codex has taken the step over. */
  announced(callId: string): void
  /** The model has gone on, so the steps that were allowed and never announced did not run. */
  endUnannounced(threadId: string, ts: string): Entry[]
}

function actionOf({ tool, subject }: PermissionRequest): Action {
  if (subject.kind === 'command') return { kind: 'TerminalAction', command: subject.command }
  if (subject.kind === 'edit') return { kind: 'PatchAction', changes: subject.changes }
  if (subject.kind === 'read') return { kind: 'FileEditorAction', command: 'view', path: subject.paths.join(', ') }
  const data = subject.kind === 'tool' ? subject.input : undefined
  const [, server, tool_name] = MCP_NAME.exec(tool) ?? []
  return tool_name ? { kind: 'MCPToolAction', server, tool_name, data } : { kind: 'OtherAction', data }
}

function stepOf(call: HookCall): { tool: string; action: Action } {
  try {
    const request = requestFor(call)
    return { tool: request.tool, action: actionOf(request) }
  } catch {
    return { tool: call.tool_name, action: { kind: 'OtherAction', data: call.tool_input } }
  }
}

export function createHookSteps(): HookSteps {
  const asking = new BoundedMap<RequestId, { callId: string; threadId: string; unshown?: Entry }>(RUNNING_STEPS)
  const threadsOfAllowed = new BoundedMap<string, string>(RUNNING_STEPS)

  return {
    ask(at, threadId, id, call) {
      const { tool, action } = stepOf(call)
      const callId = call.tool_use_id
      const entry = callEntry(at, callId, tool, action)
      // Codex never says how some of its other tools end, so those are shown only when they are refused.
      const isShown = action.kind !== 'OtherAction'
      asking.set(id, { callId, threadId, unshown: isShown ? undefined : entry })
      return isShown ? [entry] : []
    },

    answer(id, reply, ts) {
      const asked = asking.get(id)
      const answer = hookAnswer.safeParse(reply).data
      asking.delete(id)
      if (!asked || !answer) return []
      if (answer.verdict === 'allow') {
        if (!asked.unshown) threadsOfAllowed.set(asked.callId, asked.threadId)
        return []
      }
      const refusal: Observation = {
        kind: 'UserRejectObservation',
        is_error: true,
        content: textParts(answer.reason ?? ''),
      }
      const result = resultEntry({ ts }, asked.callId, refusal, answer.verdict === 'expired')
      return asked.unshown ? [asked.unshown, result] : [result]
    },

    announced(callId) {
      threadsOfAllowed.delete(callId)
    },

    endUnannounced(threadId, ts) {
      const callIds = [...threadsOfAllowed].filter(([, thread]) => thread === threadId).map(([callId]) => callId)
      for (const callId of callIds) threadsOfAllowed.delete(callId)
      const failure: Observation = { kind: 'AgentErrorObservation', is_error: true, content: textParts(NOT_RUN) }
      return callIds.map((callId) => resultEntry({ ts }, callId, failure))
    },
  }
}
