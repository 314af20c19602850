import { NO_USAGE } from '#core/session/session.ts'
import type { Usage } from '#core/transcript/item.ts'
import type { PromptReply } from './replies.ts'

/** A total that was added up from its turns differs from the agent’s own by rounding. */
const ROUNDING_USD = 1e-9

/** Adds up a turn. Tokens come with each reply; cost comes as a total for the whole conversation, earlier runs too. */
export function createUsageMeter() {
  let spent = { ...NO_USAGE }
  let total: number | undefined = 0

  return {
    /**
     * When the earlier cost is unknown, the next total is only a baseline. One turn goes unpriced, but none counts
     * twice.
     */
    resumeFrom(usd: number | undefined): void {
      total = usd
    },

    noteTotal(usd: number, inTurn: boolean): void {
      // A total that falls has started again, with the process or with the conversation.
      if (inTurn && total !== undefined) spent.costUsd += usd < total - ROUNDING_USD ? usd : Math.max(0, usd - total)
      total = usd
    },

    noteTokens({ usage }: PromptReply): void {
      if (!usage) return
      // Gemini counts cached tokens among its input, which shows in a total that does not add them.
      const inputHasCached = usage.totalTokens === usage.inputTokens + usage.outputTokens
      const uncached = Math.max(0, usage.inputTokens - (inputHasCached ? usage.cachedReadTokens : 0))
      spent.inputTokens += uncached + usage.cachedWriteTokens
      spent.outputTokens += usage.outputTokens + usage.thoughtTokens
      spent.cachedTokens += usage.cachedReadTokens
    },

    take(): Usage {
      const taken = spent
      spent = { ...NO_USAGE }
      return taken
    },
  }
}
