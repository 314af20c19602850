import { type InputOf, type OperationName, operations, type ReplyOf } from '#core/contract/contract.ts'
import { fail, messageOf, type Result } from '#core/result.ts'
import { appLog } from '../../system/diagnostics/app-log.ts'

export type Handler<Name extends OperationName> = (
  input: InputOf<Name>,
) => Result<ReplyOf<Name>> | Promise<Result<ReplyOf<Name>>>

export type Handlers = { [Name in OperationName]: Handler<Name> }

function isOperation(name: unknown): name is OperationName {
  return typeof name === 'string' && Object.hasOwn(operations, name)
}

/** The border between the page and main: nothing passes that the contract does not describe. */
export async function dispatchCall(
  handlers: Partial<Handlers>,
  name: unknown,
  input: unknown,
): Promise<Result<unknown>> {
  if (!isOperation(name)) return fail('Refused: there is no such operation.')
  const parsed = operations[name].input.safeParse(input)
  if (!parsed.success) {
    const issue = parsed.error.issues[0]
    return fail(`Refused: malformed ${name} (${issue?.path.join('.') || 'input'}: ${issue?.message}).`)
  }
  const handler = handlers[name]
  if (!handler) return fail('Signalbox has not finished starting. Try again in a moment.')
  try {
    return await Reflect.apply(handler, undefined, [parsed.data])
  } catch (error) {
    appLog.error(`${name} threw`, error)
    return fail(`That did not work: ${messageOf(error)}`)
  }
}
