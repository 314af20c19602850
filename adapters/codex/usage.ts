import { BoundedMap } from '#core/bounded-map.ts'
import type { Usage } from '#core/transcript/item.ts'
import type { ParamsOf } from './messages.ts'

/** Codex runs a handful of subagents at a time; the rest have long finished. */
export const THREADS = 256

/**
 * Counts each model call once. A thread's totals include earlier runs, and Codex repeats its last report when it
 * resumes and when only its rate limits have changed.
 */
export function createUsageMeter() {
  const totals = new BoundedMap<string, number>(THREADS)
  const turns = new BoundedMap<string, string>(THREADS)

  return {
    startTurn({ threadId, turn }: ParamsOf<'turn/started'>): void {
      turns.set(threadId, turn.id)
    },

    /** What the report adds, if anything. Codex reports no cost. */
    read({ threadId, turnId, tokenUsage: { total, last } }: ParamsOf<'thread/tokenUsage/updated'>): Usage | undefined {
      const isNew = turns.get(threadId) === turnId && totals.get(threadId) !== total.totalTokens
      totals.set(threadId, total.totalTokens)
      if (!isNew) return undefined
      return {
        inputTokens: Math.max(0, last.inputTokens - last.cachedInputTokens),
        outputTokens: last.outputTokens,
        cachedTokens: last.cachedInputTokens,
        costUsd: 0,
      }
    },
  }
}
