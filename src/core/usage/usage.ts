import type { Project } from '../project.ts'
import type { Usage } from '../transcript/item.ts'

/** `estimated`: the agent gave one figure for several days or models, and it is divided by their tokens. */
export const COST_KINDS = ['reported', 'estimated', 'unknown'] as const
export type CostKind = (typeof COST_KINDS)[number]

/** What one model has used. */
export interface ModelUsage extends Usage {
  model?: string
  isEstimate?: boolean
}

/** What was used on one day, in one project, by one agent, model and account. */
export interface UsageRow extends Usage {
  /** As in `2026-03-04`, in the host's time zone. */
  day: string
  project: Project
  agent: string
  model?: string
  account?: string
  cost: CostKind
}

/** The sum of some rows. */
export interface UsageTotal extends Usage {
  /** A part of `costUsd` is an estimate. */
  hasEstimate: boolean
  /** Those that `costUsd` does not cover. */
  unpricedTokens: number
}

export const tokensIn = (usage: Usage): number => usage.inputTokens + usage.outputTokens + usage.cachedTokens

/** In this machine's time zone. */
export function dayOf(time: number): string {
  const date = new Date(time)
  const twoDigits = (figure: number) => String(figure).padStart(2, '0')
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`
}

/** The days that end with today, oldest first. */
export function lastDays(count: number, now: number): string[] {
  const today = new Date(now)
  const daysAgo = (days: number) => new Date(today.getFullYear(), today.getMonth(), today.getDate() - days, 12)
  return Array.from({ length: count }, (_, index) => dayOf(daysAgo(count - 1 - index).getTime()))
}

export function totalOf(rows: readonly UsageRow[]): UsageTotal {
  const total = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: 0, hasEstimate: false, unpricedTokens: 0 }
  for (const row of rows) {
    total.inputTokens += row.inputTokens
    total.outputTokens += row.outputTokens
    total.cachedTokens += row.cachedTokens
    total.costUsd += row.costUsd
    total.hasEstimate ||= row.cost === 'estimated'
    if (row.cost === 'unknown') total.unpricedTokens += tokensIn(row)
  }
  return total
}

/** As in "$1.20", "about $1.20", "$1.20 + unknown" or "unknown". */
export function describeCost({ costUsd, hasEstimate, unpricedTokens }: UsageTotal): string {
  if (costUsd === 0 && unpricedTokens > 0) return 'unknown'
  const dollars = `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.01 ? 4 : 2)}`
  return `${hasEstimate ? 'about ' : ''}${dollars}${unpricedTokens > 0 ? ' + unknown' : ''}`
}
