import type { RecordOf } from './history-records.ts'

/** Nobody types more than this ahead. Older entries were left by a process that was killed. */
const MAX_WAITING = 100
/** The reason that newer releases give for a message that the running turn took in. Any other means that it was not sent. */
const TAKEN_IN = 'absorbed_mid_turn'

interface Waiting {
  text: string
  /** It has had a record of its own. */
  isShown?: boolean
}

/** A message that left the queue for the running turn. */
interface Delivery {
  text: string
  /** The key of its entry, for a record of its own to replace. */
  key: string
}

export interface MessageQueue {
  /** Follows one change of the queue. Gives a message that no other record may ever show. */
  follow(record: RecordOf<'queue-operation'>): Delivery | undefined
  /** Notes that a message has a record of its own. Gives the key of the entry that stands for it already, if any. */
  claim(text: string): string | undefined
  /** The model has answered, so no record is coming for what was delivered before. */
  settle(): void
}

/**
 * Follows what was typed during a turn. `dequeue` sends a message as the next prompt, and `remove` into the running
 * turn. Some releases write no other record of the latter, and older ones do not say which message it was.
 */
export function createMessageQueue(): MessageQueue {
  let waiting: Waiting[] = []
  let delivered: Delivery[] = []
  let dequeued: string | undefined
  let deliveries = 0

  /** The user's messages go before a background task's notices. */
  function take(isCandidate: (message: Waiting) => boolean): Waiting | undefined {
    const candidates = waiting.filter(isCandidate)
    const taken = candidates.find(({ text }) => !text.startsWith('<task-notification>')) ?? candidates[0]
    waiting = waiting.filter((message) => message !== taken)
    return taken
  }

  function remove(content: string, reason = TAKEN_IN): Delivery | undefined {
    // A slash command waits for the end of the turn.
    const taken = take(({ text }) => (content ? text === content : !/^\/[\w:-]+(\s|$)/.test(text)))
    const text = taken?.text ?? content
    if (text === '' || taken?.isShown || reason !== TAKEN_IN) return undefined
    const delivery = { text, key: `queued-${++deliveries}` }
    delivered = [...delivered, delivery].slice(-MAX_WAITING)
    return delivery
  }

  return {
    follow({ operation, content = '', reason }) {
      const text = content.trim()
      if (operation === 'enqueue') waiting = [...waiting, { text }].slice(-MAX_WAITING)
      if (operation === 'dequeue') dequeued = take(({ isShown }) => !isShown)?.text
      // The user took them back, to edit them.
      if (operation === 'popAll') waiting = []
      return operation === 'remove' ? remove(text, reason) : undefined
    },

    claim(text) {
      const own = text.trim()
      const delivery = delivered.find((each) => each.text === own)
      delivered = delivered.filter((each) => each !== delivery)
      const early = waiting.find((each) => each.text === own && !each.isShown)
      if (early && !delivery && own !== dequeued) early.isShown = true
      dequeued = undefined
      return delivery?.key
    },

    settle() {
      delivered = []
    },
  }
}
