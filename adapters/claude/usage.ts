import { NO_USAGE } from '#core/session/session.ts'
import type { Usage } from '#core/transcript/item.ts'
import type { ResultMessage, Tokens, UsageByModel } from './messages.ts'

export function usageOfTokens(tokens: Tokens): Usage {
  return {
    inputTokens: tokens.input_tokens + tokens.cache_creation_input_tokens,
    outputTokens: tokens.output_tokens,
    cachedTokens: tokens.cache_read_input_tokens,
    costUsd: 0,
  }
}

export function tokensIn(usage: Usage): number {
  return usage.inputTokens + usage.outputTokens + usage.cachedTokens
}

function sumOf(models: UsageByModel): Usage {
  const sum = { ...NO_USAGE }
  for (const model of Object.values(models)) {
    if (!model) continue
    sum.inputTokens += model.inputTokens + model.cacheCreationInputTokens
    sum.outputTokens += model.outputTokens
    sum.cachedTokens += model.cacheReadInputTokens
    sum.costUsd += model.costUSD
  }
  return sum
}

function growth(before: Usage, after: Usage): Usage {
  const grown = {
    inputTokens: after.inputTokens - before.inputTokens,
    outputTokens: after.outputTokens - before.outputTokens,
    cachedTokens: after.cachedTokens - before.cachedTokens,
    costUsd: after.costUsd - before.costUsd,
  }
  // Totals start again when the conversation is cleared.
  return Object.values(grown).some((figure) => figure < 0) ? after : grown
}

/**
 * Gives each result's own share of Claude's running totals, which include subagents and earlier runs.
 * `fresh` says that the conversation is known to have had no earlier run.
 */
export function createUsageMeter(fresh: boolean): (result: ResultMessage) => Usage {
  let previous = fresh ? NO_USAGE : undefined

  return (result) => {
    const before = previous
    const totals = { ...sumOf(result.modelUsage ?? {}), costUsd: result.total_cost_usd }
    previous = totals
    if (result.model_usage_since_last_result) return sumOf(result.model_usage_since_last_result)

    // Older CLIs give only the totals, and the turn's tokens without its subagents'.
    const own = result.usage ? usageOfTokens(result.usage) : NO_USAGE
    if (tokensIn(totals) === 0) return { ...own, costUsd: growth(before ?? NO_USAGE, totals).costUsd }
    if (before) return growth(before, totals)
    // With nothing to subtract, an estimate by tokens beats charging the earlier runs again.
    return { ...own, costUsd: totals.costUsd * Math.min(1, tokensIn(own) / tokensIn(totals)) }
  }
}
