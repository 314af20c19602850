import { tokensIn } from '#core/usage/usage.ts'
import { type Message, SYNTHETIC_MODEL } from './messages.ts'
import { usageOfTokens } from './usage.ts'

/** Follows how full the main conversation's context is. Its size is known only once a turn has ended. */
export function createContextGauge(report: (used: number, size: number) => void): (message: Message) => void {
  let model: string | undefined
  let size: number | undefined
  let used: number | undefined
  let input = 0

  function update(tokens: number | undefined): void {
    used = tokens
    if (used !== undefined && size) report(used, size)
  }

  return (message) => {
    switch (message.type) {
      case 'assistant': {
        const { usage } = message.message
        if (!usage || message.parent_tool_use_id || message.message.model === SYNTHETIC_MODEL) return
        used = tokensIn(usageOfTokens(usage))
        input = used - usage.output_tokens
        return
      }
      case 'stream_event':
        // A finished block repeats the count from the start of its message; the real one comes here.
        if (message.event.type !== 'message_delta' || message.parent_tool_use_id) return
        return update(input + (message.event.usage?.output_tokens ?? 0))
      case 'system':
        if (message.subtype === 'init') model = message.model
        if (message.subtype === 'compact_boundary') update(message.compact_metadata?.post_tokens)
        return
      case 'conversation_reset':
        return update(0)
      case 'result':
        size = message.modelUsage?.[model ?? '']?.contextWindow ?? size
        return update(used)
    }
  }
}
