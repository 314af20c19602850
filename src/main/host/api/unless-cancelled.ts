import { addAbortListener } from 'node:events'
import { fail, ok, type Result } from '#core/result.ts'

/** Waits for work that goes on whether or not the caller stays. */
export async function unlessCancelled<T>(work: Promise<T>, signal: AbortSignal): Promise<Result<T>> {
  const cancelled = Promise.withResolvers<Result<never>>()
  const listener = addAbortListener(signal, () => cancelled.resolve(fail('Stopped waiting.', 'cancelled')))
  try {
    return await Promise.race([work.then((value) => ok(value)), cancelled.promise])
  } finally {
    listener[Symbol.dispose]()
  }
}
