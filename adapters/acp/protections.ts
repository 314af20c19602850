import type { Answer, PermissionRequest } from '#core/policy/request.ts'
import type { Failure } from '#core/session/failure.ts'
import type { Call, Calls } from './calls.ts'

export type Finding = Partial<Pick<PermissionRequest, 'insisted' | 'concern' | 'forbidden' | 'subject'>>

/** What an agent's hook can do with the steps of the turn. */
export interface Steps extends Pick<Calls, 'find'> {
  /** The running calls that have not been asked about, in the order in which they were announced. */
  unasked(): Call[]
  /** Takes a step to the policy. If the agent also asks about that step, one approval does for both. */
  ask(request: PermissionRequest, withdrawn: AbortSignal): Promise<Answer>
}

/**
 * Signalbox makes an agent ask about every step, and the protocol does not say why an agent asks. This tells which
 * requests the agent's own checks, or the user's settings in it, would have stopped or put to a person.
 */
export interface Protections {
  /** `offersAlways`: the agent would take a lasting approval of this step. */
  review(call: Call, request: PermissionRequest, withdrawn: AbortSignal, offersAlways: boolean): Promise<Finding>
  /** Answers a line from the agent's hook or plugin. */
  answerHook?(line: string, withdrawn: AbortSignal, steps: Steps): Promise<string>
  /** Once the conversation is open: why the agent must get no prompt, if so. */
  refusal?(): Failure | undefined
  /** Likewise as it calls its model, for an agent that starts its hooks only with the first prompt. */
  lateRefusal?(): Failure | undefined
}
