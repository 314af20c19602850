import type { Reply } from '#core/result.ts'
import type { Found, Hit } from '#core/search/query.ts'

/** Asks one host for the next slice of its own search. */
type NextSlice = (limit: number, isFirst: boolean) => Promise<Reply<Found>>

export interface SearchSource {
  /** This machine has none. */
  host?: string
  next: NextSlice
}

/** One search of several hosts. A slice comes as soon as any host has answered, so a slow one holds up no other. */
export function mergeSearches(sources: SearchSource[]): (limit: number) => Promise<Reply<Found>> {
  const unfinished = new Set(sources)
  const started = new Set<SearchSource>()
  const asking = new Map<SearchSource, Promise<void>>()
  const hits: Hit[] = []
  const problems: string[] = []
  let failure: Reply<never> | undefined

  async function ask(source: SearchSource, limit: number): Promise<void> {
    const isFirst = !started.has(source)
    started.add(source)
    const found = await source.next(limit, isFirst)
    asking.delete(source)
    if (found.ok) hits.push(...found.value.hits.slice(0, limit))
    else if (source.host === undefined || sources.length === 1) failure = found
    // The window says which hosts are unreachable. Any other failure must not pass for a search that found nothing.
    else if (found.code !== 'disconnected') problems.push(`The search of ${source.host} stopped. ${found.error}`)
    if (!found.ok || found.value.done) unfinished.delete(source)
  }

  return async (limit) => {
    if (hits.length === 0 && unfinished.size > 0) {
      for (const source of unfinished) if (!asking.has(source)) asking.set(source, ask(source, limit))
      await Promise.race(asking.values())
    }
    if (failure) return failure
    const slice = hits.splice(0, limit)
    const done = hits.length === 0 && unfinished.size === 0
    return { ok: true, value: { hits: slice, done, ...(problems.length > 0 && { problems: [...problems] }) } }
  }
}
