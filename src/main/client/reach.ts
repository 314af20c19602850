import { setTimeout as delay } from 'node:timers/promises'
import { fail, ok, type Result } from '#core/result.ts'
import { lockDataFolder } from '../host/store/lock.ts'
import type { OwnerRequest } from './requests.ts'
import { askOwner } from './socket.ts'

/** How often to look again. A lock gives no sign when it is released. */
const RETRY_MS = 200

/** The answer of an owner that is closing, and will soon give up the lock. */
export const CLOSING = 'closing'

export type Reached = { by: 'owner'; answer: unknown } | { by: 'this-process'; release(): void }

/**
 * Has the app answer a request, or makes this process the owner. A command that is the owner does not listen,
 * so others wait for it: `onWait` is called once if so.
 */
export async function reachOwner(
  data: string,
  request: OwnerRequest,
  { signal, onWait }: { signal: AbortSignal; onWait(): void },
): Promise<Result<Reached>> {
  for (let tries = 0; !signal.aborted; tries++) {
    const lock = lockDataFolder(data)
    if (!lock.ok) return lock
    if (lock.value.held) return ok({ by: 'this-process', release: lock.value.release })
    const answer = await askOwner(data, request, signal)
    if (signal.aborted) break
    if (answer && !answer.ok) return answer
    if (answer && answer.value !== CLOSING) return ok({ by: 'owner', answer: answer.value })
    if (tries === 0) onWait()
    await delay(RETRY_MS)
  }
  return fail('Stopped. Run the same command to carry on.')
}
