import { fail, ok, type Result } from '#core/result.ts'
import { CLOSING, reachOwner } from '../../client/reach.ts'
import type { WorkstreamsRequest } from '../../client/requests.ts'
import { askOwner, serveOwner } from '../../client/socket.ts'
import type { CallArguments, CallName } from '../../client/workstream-calls.ts'
import type { CallResult } from '../../host/api/workstream-calls.ts'
import type { Bundle } from '../../system/bundle.ts'
import type { Paths } from '../../system/paths.ts'
import { VERSION } from '../arguments.ts'
import { interruption } from '../interrupt.ts'
import { sayWaiting, showStoreProblems } from '../owning.ts'

const APP_GONE = 'The app has quit. Run the same command to carry on.'

type Send = (call: WorkstreamsRequest['call'], signal: AbortSignal) => Promise<Result<unknown>>

export type Call = <Name extends CallName>(
  name: Name,
  args: CallArguments[Name],
  signal?: AbortSignal,
) => Promise<CallResult<Name>>

/** The owner of the data folder as a command sees it: the same whether it is the app or this process. */
export interface Owner {
  call: Call
  isApp: boolean
  /** The user has asked the command to stop. */
  interrupted: AbortSignal
}

const requestFor = (call: WorkstreamsRequest['call']) => ({ type: 'workstreams', version: VERSION, call }) as const

// `Call` ties each name to its arguments and its answer, which the compiler cannot follow through JSON.
const typed =
  (send: Send): Call =>
  (name, args, signal = new AbortController().signal) =>
    send({ name, ...args } as WorkstreamsRequest['call'], signal) as Promise<never>

/** Calls another process that owns the data folder. */
export const callOther = (paths: Paths): Call =>
  typed(async (call, signal) => {
    const answer = await askOwner(paths.data, requestFor(call), signal)
    return !answer || (answer.ok && answer.value === CLOSING) ? fail(APP_GONE) : answer
  })

async function asOwner(paths: Paths, bundle: Bundle, work: (call: Call) => Promise<number>): Promise<Result<number>> {
  const [{ startServices }, { serveCalls }] = await Promise.all([
    import('../../host/services.ts'),
    import('../../host/api/workstream-calls.ts'),
  ])
  const started = await startServices(paths, bundle)
  if (!started.ok) return started
  const { store, close } = started.value
  showStoreProblems(store)
  const serve = serveCalls(started.value)
  // `status` is answered at once. Any other work would end with this command, so it waits for the lock.
  const serving = serveOwner(paths.data, async (request, gone) =>
    request.type === 'workstreams' && request.call.name === 'watchBatch' ? serve(request.call, gone) : ok(CLOSING),
  ).catch(() => undefined)
  try {
    return ok(await work(typed(serve)))
  } finally {
    await (await serving)?.()
    await close()
  }
}

/** Gives the work's exit code, and fails if there can be no owner. */
export async function withOwner(
  paths: Paths,
  bundle: Bundle,
  work: (owner: Owner) => Promise<number>,
): Promise<Result<number>> {
  const interrupted = interruption()
  const reached = await reachOwner(paths.data, requestFor({ name: 'hello' }), {
    signal: interrupted,
    onWait: sayWaiting,
  })
  if (!reached.ok) return reached
  if (reached.value.by === 'owner') return ok(await work({ call: callOther(paths), isApp: true, interrupted }))
  return asOwner(paths, bundle, (call) => work({ call, isApp: false, interrupted })).finally(reached.value.release)
}
