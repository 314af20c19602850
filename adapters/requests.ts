import { BoundedMap } from '#core/bounded-map.ts'
import { fail, type Result } from '#core/result.ts'

/** An agent answers at once, so if more requests than this are open, the oldest will never be answered. */
export const OPEN_REQUESTS = 256

const EXITED = 'The agent exited before it answered.'

export type OnReply = (reply: Result<unknown>) => void

/** Signalbox's requests to an agent. Each gets exactly one reply, even if the agent gives none. */
export function createOutgoing<Id>() {
  const open = new BoundedMap<Id, OnReply>(OPEN_REQUESTS, (onReply) => onReply(fail('No answer came.')))
  let closed = false

  function settle(id: Id, reply: Result<unknown>): void {
    const onReply = open.get(id)
    open.delete(id)
    onReply?.(reply)
  }

  return {
    settle,

    expect(id: Id, onReply: OnReply): void {
      if (closed) onReply(fail(EXITED))
      else open.set(id, onReply)
    },

    close(): void {
      closed = true
      for (const id of open.keys()) settle(id, fail(EXITED))
    },
  }
}

/** An agent's requests to Signalbox. Each is answered once, unless it is withdrawn first. */
export function createIncoming<Id>(reply: (id: Id, answer: Result<object>) => void) {
  const unanswered = new Map<Id, AbortController>()

  return {
    async serve(id: Id, decide: (withdrawn: AbortSignal) => Promise<Result<object>>): Promise<void> {
      if (unanswered.has(id)) return
      const withdrawal = new AbortController()
      unanswered.set(id, withdrawal)
      const answer = await decide(withdrawal.signal)
      unanswered.delete(id)
      if (!withdrawal.signal.aborted) reply(id, answer)
    },

    withdraw: (id: Id) => unanswered.get(id)?.abort(),

    withdrawAll(): void {
      for (const withdrawal of unanswered.values()) withdrawal.abort()
    },
  }
}
