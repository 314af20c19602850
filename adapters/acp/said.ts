import { tail } from '#core/text.ts'
import type { Update } from './messages.ts'

/** Far more than a model answers at once. Of a message that never ends, the end is kept. */
const MESSAGE_CHARS = 4_000_000

/** Joins chunks into whole messages. The protocol marks no end: a message is over when something else begins. */
export function createMessageJoiner(onMessage: (text: string) => void, onPiece: (delta: string) => void) {
  let text = ''
  let messageId: string | undefined

  function finish(): void {
    if (text.trim()) onMessage(tail(text, MESSAGE_CHARS))
    text = ''
  }

  return {
    finish,
    follow(update: Update): void {
      if (update.sessionUpdate === 'tool_call') finish()
      if (update.sessionUpdate !== 'agent_message_chunk') return
      if (update.messageId !== messageId) finish()
      messageId = update.messageId
      if (!update.content.text) return
      onPiece(update.content.text)
      text += update.content.text
      if (text.length > 2 * MESSAGE_CHARS) text = tail(text, MESSAGE_CHARS)
    },
  }
}
