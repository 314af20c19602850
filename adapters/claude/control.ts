import { BoundedMap } from '#core/bounded-map.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { ControlResponse } from './messages.ts'

/** Claude answers at once, so more than this many unanswered requests will stay so. */
const OPEN_REQUESTS = 256

type OnReply = (reply: Result<unknown>) => void

export type Control = ReturnType<typeof createControl>

/** Requests and replies beside the conversation, in both directions. */
export function createControl(write: (line: string) => void) {
  const open = new BoundedMap<string, OnReply>(OPEN_REQUESTS, (onReply) => onReply(fail('No answer came.')))
  let sent = 0

  return {
    request(request: { subtype: string } & Record<string, unknown>, onReply?: OnReply): void {
      const id = `${request.subtype}-${++sent}`
      if (onReply) open.set(id, onReply)
      write(JSON.stringify({ type: 'control_request', request_id: id, request }))
    },

    settle(reply: ControlResponse): void {
      const onReply = open.get(reply.request_id)
      open.delete(reply.request_id)
      onReply?.(reply.subtype === 'error' ? fail(reply.error ?? '') : ok(reply.response))
    },

    reply(id: string, result: Result<object>): void {
      const body = result.ok
        ? { subtype: 'success', response: result.value }
        : { subtype: 'error', error: result.error }
      write(JSON.stringify({ type: 'control_response', response: { request_id: id, ...body } }))
    },
  }
}

export function isRefusedHandshake(reply: ControlResponse): boolean {
  return reply.subtype === 'error' && reply.request_id.startsWith('initialize-')
}
