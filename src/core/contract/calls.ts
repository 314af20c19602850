import { fail, ok, type Reply, type Result } from '../result.ts'
import type { Operation } from './operation.ts'

/** A call that fits its operation. */
export interface ValidCall<Name> {
  name: Name
  input: unknown
}

/** The border of the page and of the host: nothing passes that the contract does not describe. */
export function validateCall<Name extends string>(
  operations: Record<Name, Operation<unknown, unknown>>,
  name: unknown,
  input: unknown,
): Reply<ValidCall<Name>> {
  const isKnown = (word: unknown): word is Name => typeof word === 'string' && Object.hasOwn(operations, word)
  if (!isKnown(name)) return fail('Refused: there is no such operation.', 'invalid')
  const parsed = operations[name].input.safeParse(input)
  if (parsed.success) return toReply(ok({ name, input: parsed.data }))
  const issue = parsed.error.issues[0]
  return fail(`Refused: malformed ${name} (${issue?.path.join('.') || 'input'}: ${issue?.message}).`, 'invalid')
}

/** Gives a failure that names no kind the general code. */
export function toReply<T>(result: Result<T>): Reply<T> {
  return result.ok ? result : fail(result.error, result.code ?? 'failed')
}
