import { addUsage, NO_USAGE, usageSince } from '#core/session/session.ts'
import type { Usage } from '#core/transcript/item.ts'
import { type ModelUsage, tokensIn } from '#core/usage/usage.ts'
import type { ResultMessage, Tokens, UsageByModel } from './messages.ts'

export function usageOfTokens(tokens: Tokens): Usage {
  return {
    inputTokens: tokens.input_tokens + tokens.cache_creation_input_tokens,
    outputTokens: tokens.output_tokens,
    cachedTokens: tokens.cache_read_input_tokens,
    costUsd: 0,
  }
}

function byModel(models: UsageByModel): ModelUsage[] {
  return Object.entries(models).flatMap(([model, used]) => {
    if (!used) return []
    const { inputTokens, cacheCreationInputTokens, outputTokens, cacheReadInputTokens: cachedTokens, costUSD } = used
    return { model, inputTokens: inputTokens + cacheCreationInputTokens, outputTokens, cachedTokens, costUsd: costUSD }
  })
}

export const sumOf = (parts: Usage[]): Usage => parts.reduce(addUsage, NO_USAGE)

function growth(before: Usage, after: Usage): Usage {
  const grown = usageSince(before, after)
  // Totals start again when the conversation is cleared.
  return Object.values(grown).some((figure) => figure < 0) ? after : grown
}

/**
 * Gives each result's own share of Claude's running totals, which include subagents and earlier runs.
 * `fresh` says that the conversation is known to have had no earlier run.
 */
export function createUsageMeter(fresh: boolean): (result: ResultMessage) => ModelUsage[] {
  let previous = fresh ? NO_USAGE : undefined

  return (result) => {
    const before = previous
    const totals = { ...sumOf(byModel(result.modelUsage ?? {})), costUsd: result.total_cost_usd }
    previous = totals
    if (result.model_usage_since_last_result) return byModel(result.model_usage_since_last_result)

    // Older CLIs give only the totals, and the turn's tokens without its subagents'.
    const own = result.usage ? usageOfTokens(result.usage) : NO_USAGE
    if (tokensIn(totals) === 0) return [{ ...own, costUsd: growth(before ?? NO_USAGE, totals).costUsd }]
    if (before) return [growth(before, totals)]
    // With nothing to subtract, an estimate by tokens beats charging the earlier runs again.
    return [{ ...own, costUsd: totals.costUsd * Math.min(1, tokensIn(own) / tokensIn(totals)), isEstimate: true }]
  }
}
