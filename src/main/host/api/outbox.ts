import type { HostEvents } from '#core/contract/contract.ts'

/** Hands an event to a client. A promise means that the client takes the next one only when it settles. */
export type Deliver = <Name extends keyof HostEvents>(event: Name, payload: HostEvents[Name]) => void | Promise<void>

/**
 * The events that wait for one client. Most events tell the whole state of something, so a newer one replaces an older
 * one about the same thing. A client that stops reading therefore costs one event for each thing, at most.
 * Replies do not wait here. An event that follows a reply is the newest about its thing, so it is never the staler.
 */
export interface Outbox {
  /** `about` names the thing. Without it the event replaces none, and its sender must pace itself. */
  send<Name extends keyof HostEvents>(event: Name, payload: HostEvents[Name], about?: string): void
  close(): void
}

export function createOutbox(deliver: Deliver): Outbox {
  const waiting = new Map<string | symbol, () => void | Promise<void>>()
  let isDelivering = false
  let isClosed = false

  async function deliverAll(): Promise<void> {
    isDelivering = true
    for (const [key, deliverOne] of waiting) {
      waiting.delete(key)
      const pending = deliverOne()
      // A stream that fails also closes, which ends the connection.
      if (pending) await pending.catch(() => {})
    }
    isDelivering = false
  }

  return {
    send(event, payload, about) {
      if (isClosed) return
      waiting.set(about ?? Symbol(), () => deliver(event, payload))
      if (!isDelivering) void deliverAll()
    },

    close() {
      isClosed = true
      waiting.clear()
    },
  }
}
