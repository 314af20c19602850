import { fail, ok, type Result } from '#core/result.ts'
import { createOutgoing, type OnReply } from '../requests.ts'
import type { ControlResponse } from './messages.ts'

export interface Control {
  request(request: { subtype: string } & Record<string, unknown>, onReply?: OnReply): void
  /** Passes the agent's reply to the request that waits for it. */
  settle(reply: ControlResponse): void
  /** Answers a request of the agent's. */
  reply(id: string, result: Result<object>): void
  /** Fails the requests that still wait. */
  close(): void
}

/** Requests and replies beside the conversation, in both directions. */
export function createControl(write: (line: string) => void): Control {
  const outgoing = createOutgoing<string>()
  let sent = 0

  return {
    request(request: { subtype: string } & Record<string, unknown>, onReply?: OnReply): void {
      const id = `${request.subtype}-${++sent}`
      if (onReply) outgoing.expect(id, onReply)
      write(JSON.stringify({ type: 'control_request', request_id: id, request }))
    },

    settle(reply: ControlResponse): void {
      outgoing.settle(reply.request_id, reply.subtype === 'error' ? fail(reply.error ?? '') : ok(reply.response))
    },

    reply(id: string, result: Result<object>): void {
      const body = result.ok
        ? { subtype: 'success', response: result.value }
        : { subtype: 'error', error: result.error }
      write(JSON.stringify({ type: 'control_response', response: { request_id: id, ...body } }))
    },

    close: outgoing.close,
  }
}

export function isRefusedHandshake(reply: ControlResponse): boolean {
  return reply.subtype === 'error' && reply.request_id.startsWith('initialize-')
}
