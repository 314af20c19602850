import type { Result } from '#core/result.ts'
import { createOutgoing } from '../requests.ts'
import type { RequestId } from './messages.ts'

const METHOD_NOT_FOUND = -32601

export interface Link {
  request(method: string, params: object): Promise<Result<unknown>>
  /** Passes Codex's reply to the request that waits for it. */
  settle(id: RequestId, reply: Result<unknown>): void
  notify(method: string): void
  /** Answers a request of Codex's. */
  reply(id: RequestId, reply: Result<object>): void
  isClosed(): boolean
  close(): void
}

/** JSON-RPC as Codex speaks it. Once closed, it sends nothing. */
export function createLink(write: (line: string) => void): Link {
  const outgoing = createOutgoing<RequestId>()
  let sent = 0
  let closed = false

  function send(message: object): void {
    if (!closed) write(JSON.stringify(message))
  }

  return {
    request(method: string, params: object): Promise<Result<unknown>> {
      return new Promise((resolve) => {
        outgoing.expect(++sent, resolve)
        send({ id: sent, method, params })
      })
    },

    settle: outgoing.settle,

    notify: (method: string) => send({ method }),

    reply(id: RequestId, reply: Result<object>): void {
      send(reply.ok ? { id, result: reply.value } : { id, error: { code: METHOD_NOT_FOUND, message: reply.error } })
    },

    isClosed: () => closed,

    close(): void {
      closed = true
      outgoing.close()
    },
  }
}
