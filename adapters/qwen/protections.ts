import type { Answer, PermissionRequest } from '#core/policy/request.ts'
import type { Failure } from '#core/session/failure.ts'
import { callOf } from '../acp/calls.ts'
import type { Finding, Protections, Steps } from '../acp/protections.ts'
import { requestFor } from '../acp/subjects.ts'
import { createToolHook, type HookedCall } from '../acp/tool-hook.ts'
import { mayAskAbout } from './ask-rules.ts'

// Signalbox's ask rules make Qwen Code ask over the protocol. The hook runs after that, and catches what was not asked
// about: a tool that has no such rule, or a step that one of the user's own hooks has approved.

/** Qwen Code asks before these read outside its workspace, or they touch only its own state. */
export const LEFT_TO_QWEN = [
  ...['read_file', 'zoom_image', 'grep_search', 'glob', 'list_directory', 'lsp'],
  ...['todo_write', 'tool_search', 'skill', 'enter_plan_mode', 'exit_plan_mode', 'get_goal', 'update_goal'],
  ...['list_agents', 'task_list', 'task_stop', 'cron_list', 'report_findings', 'record_artifact', 'record_source'],
]

/** After 60 seconds Qwen Code stops waiting for any hook, and runs the step. */
const HOOK_DEADLINE_MS = 45_000
const TOO_LATE: Answer = { verdict: 'deny', reason: 'The user did not answer in time, so this step did not run.' }

const NO_HOOK: Failure = {
  kind: 'other',
  message:
    'Qwen Code did not run the hook through which Signalbox checks its steps, so your message was not sent. Remove “disableAllHooks” from its settings and “--bare” or “--safe-mode” from its arguments, or update it.',
}
const ASKS: Finding = { insisted: true, concern: 'Your Qwen Code settings say to ask about this.' }

export function createProtections(askRules: string[], folder: string): Protections {
  const review = (request: PermissionRequest) => (askRules.some((rule) => mayAskAbout(rule, request)) ? ASKS : {})

  async function check({ callId = '', tool, input }: HookedCall, steps: Steps, withdrawn: AbortSignal) {
    const call = { ...(steps.find(callId) ?? callOf(callId)), name: tool, input }
    // The guard must see a command even if its call has not been announced.
    if (tool === 'run_shell_command' || tool === 'monitor') call.kind = 'execute'
    const deadline = AbortSignal.timeout(HOOK_DEADLINE_MS)
    const answer = await steps.ask(requestFor(call, folder), AbortSignal.any([withdrawn, deadline]))
    return deadline.aborted ? TOO_LATE : answer
  }

  const { answerHook, silence } = createToolHook(NO_HOOK, check)
  return { answerHook, refusal: silence, review: async (_, request) => review(request) }
}
