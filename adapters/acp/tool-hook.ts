import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { Answer } from '#core/policy/request.ts'
import type { Failure } from '#core/session/failure.ts'
import type { RunOptions } from '../definition.ts'
import { anything, maybeText } from '../lenient.ts'
import type { Protections, Steps } from './protections.ts'

/** What `resources/agents/acp-hook.mjs` sends. */
const hookLine = z.discriminatedUnion('method', [
  z.object({ method: z.literal('_signalbox/ready') }),
  z.object({
    method: z.literal('_signalbox/check'),
    params: z.object({ callId: maybeText, tool: z.string(), input: anything }),
  }),
])

export interface HookedCall {
  callId?: string
  tool: string
  input?: unknown
}

export interface ToolHook {
  /** Why the agent must not work, until its hook has been heard from. */
  silence(): Failure | undefined
  answerHook: NonNullable<Protections['answerHook']>
}

/** The variables with which a hook's command finds and runs `acp-hook.mjs`. */
export function hookVariables({ hook, resources }: RunOptions): Record<string, string | undefined> {
  return {
    SIGNALBOX_HOOK_ADDRESS: hook?.address,
    SIGNALBOX_HOOK_RUNTIME: hook?.runtime,
    SIGNALBOX_HOOK_SCRIPT: `${resources}/agents/acp-hook.mjs`,
  }
}

/** Answers the hook that an agent runs before each tool call, whatever its own settings allow. */
export function createToolHook(
  failure: Failure,
  check: (call: HookedCall, steps: Steps, withdrawn: AbortSignal) => Promise<Answer>,
): ToolHook {
  let hasRun = false
  return {
    silence: () => (hasRun ? undefined : failure),

    async answerHook(line, withdrawn, steps) {
      const message = hookLine.parse(parseJson(line))
      hasRun = true
      const result = message.method === '_signalbox/check' ? await check(message.params, steps, withdrawn) : {}
      return JSON.stringify({ jsonrpc: '2.0', result })
    },
  }
}
