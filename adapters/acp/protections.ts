import type { PermissionRequest } from '#core/policy/request.ts'
import type { Failure } from '#core/session/failure.ts'
import type { Driver } from '../definition.ts'
import type { Call } from './calls.ts'

export type Finding = Pick<PermissionRequest, 'insisted' | 'concern' | 'forbidden'>

/**
 * Signalbox makes an agent ask about every step, and the protocol does not say why an agent asks. This tells which
 * requests the agent's own checks, or the user's settings in it, would have stopped or put to a person.
 */
export interface Protections extends Pick<Driver, 'answerHook'> {
  review(call: Call, request: PermissionRequest, withdrawn: AbortSignal): Promise<Finding>
  /** Once the conversation is open: why the agent must get no prompt, if so. */
  refusal?(): Failure | undefined
}
