import type { Reply } from '#core/result.ts'
import type { Found, Hit } from '#core/search/query.ts'

/** Asks one host for the next slice of its own search. */
export type NextSlice = (limit: number, isFirst: boolean) => Promise<Reply<Found>>

/** One search of several hosts. A slice comes as soon as any host has answered, so a slow one holds up no other. */
export function mergeSearches(sources: NextSlice[]): (limit: number) => Promise<Reply<Found>> {
  const unfinished = new Set(sources)
  const started = new Set<NextSlice>()
  const asking = new Map<NextSlice, Promise<void>>()
  const hits: Hit[] = []
  const failures: Reply<never>[] = []

  async function ask(source: NextSlice, limit: number): Promise<void> {
    const isFirst = !started.has(source)
    started.add(source)
    const found = await source(limit, isFirst)
    asking.delete(source)
    if (found.ok) hits.push(...found.value.hits.slice(0, limit))
    else failures.push(found)
    if (!found.ok || found.value.done) unfinished.delete(source)
  }

  return async (limit) => {
    if (hits.length === 0 && unfinished.size > 0) {
      for (const source of unfinished) if (!asking.has(source)) asking.set(source, ask(source, limit))
      await Promise.race(asking.values())
    }
    // The window says which hosts are unreachable. Any other failure must not pass for a search that found nothing.
    const failure = failures.find((each) => sources.length === 1 || (!each.ok && each.code !== 'disconnected'))
    if (failure) return failure
    const slice = hits.splice(0, limit)
    return { ok: true, value: { hits: slice, done: hits.length === 0 && unfinished.size === 0 } }
  }
}
