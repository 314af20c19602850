import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import type { PermissionRequest } from '#core/policy/request.ts'
import { messageOf } from '#core/result.ts'
import type { DriverContext } from '../definition.ts'
import { RUNNING_STEPS } from './activity.ts'
import { type HookAnswer, type HookCall, hookCall, requestFor } from './hook-calls.ts'
import { readMessage } from './messages.ts'

export const LEAVES_SANDBOX = 'Codex wants to do this outside its sandbox.'
const EXPIRED: HookAnswer = { verdict: 'expired', reason: 'The request ended before the user answered it.' }

/** A call that the hook has let through. Codex may go on to ask about it. */
export interface AllowedCall {
  request: PermissionRequest
  byUser: boolean
  /** Whether the request said that it leaves the sandbox. `undefined` if that was not known. */
  leavesSandbox: boolean | undefined
}

export interface HookGate {
  /** Answers a line of the hook. It never rejects: whatever goes wrong is a denial. */
  answer(line: string, withdrawn: AbortSignal): Promise<string>
  allowed(callId: string | undefined): AllowedCall | undefined
  withdrawAll(): void
}

/** `leavingNeedsUser` says whether, as things stand, only a person may let a step out of the sandbox. */
export function createHookGate(context: DriverContext, leavingNeedsUser: () => boolean): HookGate {
  const allowed = new BoundedMap<string | undefined, AllowedCall>(RUNNING_STEPS)
  let stop = new AbortController()

  async function decide(call: HookCall, withdrawn: AbortSignal): Promise<HookAnswer> {
    const request = requestFor(call)
    if (request.subject.kind === 'bookkeeping') return { verdict: 'allow' }
    if (call.sandbox?.leaves) {
      request.concern = LEAVES_SANDBOX
      request.description = call.sandbox.justification
      request.insisted = leavingNeedsUser()
    }
    const answer = await context.ask(request, withdrawn)
    if (answer.verdict === 'expired' || withdrawn.aborted) return EXPIRED
    if (answer.verdict === 'deny') return { verdict: 'deny', reason: answer.reason }
    allowed.set(call.tool_use_id, { request, byUser: answer.byUser === true, leavesSandbox: call.sandbox?.leaves })
    return { verdict: 'allow' }
  }

  return {
    async answer(line, withdrawn) {
      const message = readMessage(line)
      const question = message.type === 'request' ? message : undefined
      let result: HookAnswer
      try {
        result = await decide(hookCall.parse(question?.params), AbortSignal.any([withdrawn, stop.signal]))
      } catch (error) {
        const cause = error instanceof z.ZodError ? 'The request could not be read.' : messageOf(error)
        const reason = `Signalbox could not check this step, so it did not run. ${cause}`
        context.emit({ type: 'notice', level: 'warning', text: reason })
        result = { verdict: 'deny', reason }
      }
      return JSON.stringify({ id: question?.id, result })
    },

    allowed: (callId) => allowed.get(callId),

    withdrawAll() {
      stop.abort()
      stop = new AbortController()
    },
  }
}
