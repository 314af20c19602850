import { Message } from './message.ts'
import type { StreamingMessageParserOptions } from './types.ts'

/** Takes the artifacts out of streaming messages. How a message is cut into pieces changes neither text nor events. */
export class StreamingMessageParser {
  readonly #options: StreamingMessageParserOptions
  readonly #messages = new Map<string, Message>()

  constructor(options: StreamingMessageParserOptions = {}) {
    this.#options = options
  }

  /** Takes the whole message so far, and returns the visible text that is new. */
  parse(messageId: string, input: string): string {
    const message = this.#message(messageId)
    return message.push(input.slice(message.received))
  }

  /** Takes the next piece of the message, and returns the visible text that is new. */
  push(messageId: string, delta: string): string {
    return this.#message(messageId).push(delta)
  }

  /** No more is coming: settles what is still open, and returns the text that was held back. */
  end(messageId: string): string {
    return this.#messages.get(messageId)?.end() ?? ''
  }

  /** Forgets one message, or all. */
  reset(messageId?: string): void {
    if (messageId === undefined) this.#messages.clear()
    else this.#messages.delete(messageId)
  }

  #message(id: string): Message {
    const known = this.#messages.get(id)
    if (known) return known
    const message = new Message(id, this.#options)
    this.#messages.set(id, message)
    return message
  }
}
