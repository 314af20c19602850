import type { ModelUsage } from '#core/usage/usage.ts'
import type { TurnEnding } from '../turn-ending.ts'
import { cutShort, failureOf } from './errors.ts'
import { type AssistantMessage, isStopMarker, type ResultMessage, type UserMessage } from './messages.ts'
import { createUsageMeter, sumOf } from './usage.ts'

/** Works out how each turn ended. The driver and the parser share it, so that they cannot disagree. */
export function createTurnReader(options: { fresh: boolean }) {
  const measure = createUsageMeter(options.fresh)
  let cause: AssistantMessage | undefined
  let stopped = false

  return {
    note(message: AssistantMessage | UserMessage): void {
      if (message.parent_tool_use_id !== undefined) return
      if (message.type === 'assistant') cause = message.error ? message : undefined
      else stopped = message.message.content.some((block) => block.type === 'text' && isStopMarker(block.text))
    },

    end(result: ResultMessage): TurnEnding & { byModel: ModelUsage[] } {
      const byModel = measure(result)
      const usage = sumOf(byModel)
      const failed = result.is_error || result.subtype?.startsWith('error')
      // Older CLIs give no reason.
      const interrupted = result.terminal_reason?.startsWith('aborted') ?? (failed && stopped)
      const failure = !interrupted && (failed ? failureOf(result, cause) : cutShort(result))
      cause = undefined
      stopped = false
      return failure
        ? { usage, byModel, outcome: 'failed', failure }
        : { usage, byModel, outcome: interrupted ? 'interrupted' : 'completed' }
    },
  }
}
