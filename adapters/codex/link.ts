import { BoundedMap } from '#core/bounded-map.ts'
import { fail, type Result } from '#core/result.ts'
import type { RequestId } from './messages.ts'

/** Codex answers at once, so more than this many unanswered requests will stay so. */
export const OPEN_REQUESTS = 256
const METHOD_NOT_FOUND = -32601

export type Link = ReturnType<typeof createLink>

/** JSON-RPC as Codex speaks it. Once closed, it sends nothing. */
export function createLink(write: (line: string) => void) {
  type Settle = (reply: Result<unknown>) => void
  const open = new BoundedMap<RequestId, Settle>(OPEN_REQUESTS, (settle) => settle(fail('No answer came.')))
  let sent = 0
  let closed = false

  function send(message: object): void {
    if (!closed) write(JSON.stringify(message))
  }

  return {
    request(method: string, params: object): Promise<Result<unknown>> {
      return new Promise((resolve) => {
        open.set(++sent, resolve)
        send({ id: sent, method, params })
      })
    },

    settle(id: RequestId, reply: Result<unknown>): void {
      open.get(id)?.(reply)
      open.delete(id)
    },

    notify: (method: string) => send({ method }),

    reply(id: RequestId, reply: Result<object>): void {
      send(reply.ok ? { id, result: reply.value } : { id, error: { code: METHOD_NOT_FOUND, message: reply.error } })
    },

    isClosed: () => closed,

    close(): void {
      closed = true
    },
  }
}
