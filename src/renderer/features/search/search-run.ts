import type { Hit, SearchQuery } from '#core/search/query.ts'
import { bridge } from '../../state/bridge.ts'

/** The most that main gives in one slice. */
const SLICE_HITS = 1000

export interface Results {
  query: SearchQuery
  hits: Hit[]
  /** `paused`: it has as many hits as were asked for, or the user stopped it. */
  state: 'searching' | 'paused' | 'done' | 'failed'
  error?: string
  problems?: string[]
}

export interface SearchRun {
  /** Goes on until there are this many hits. */
  want(count: number): void
  /** Pauses after the slice that is on its way. */
  stop(): void
  close(): void
}

/** One search. It asks main for slice after slice, until it has enough or is stopped. */
export function createSearchRun(query: SearchQuery, onChange: (results: Results) => void): SearchRun {
  const search = crypto.randomUUID()
  let results: Results = { query, hits: [], state: 'paused' }
  let wanted = 0
  let started = false
  let closed = false

  function update(changes: Partial<Results>): void {
    results = { ...results, ...changes }
    if (!closed) onChange(results)
  }

  async function run(): Promise<void> {
    // The hits of the search before this one stay on screen until the first answer.
    if (started) update({ state: 'searching' })
    else results.state = 'searching'
    while (results.state === 'searching') {
      const limit = Math.min(SLICE_HITS, wanted - results.hits.length)
      const found = await bridge.search({ search, limit, query: started ? undefined : query })
      if (!found.ok) return update({ state: 'failed', error: found.error })
      const hits = results.hits.concat(found.value.hits)
      const unfinished = hits.length >= wanted ? 'paused' : 'searching'
      const state = found.value.done ? 'done' : unfinished
      const { problems } = found.value
      if (!started || state !== 'searching' || found.value.hits.length > 0) update({ hits, state, problems })
      started = true
    }
  }

  return {
    want(count: number): void {
      wanted = Math.max(wanted, count)
      if (results.state === 'paused' && wanted > results.hits.length && !closed) void run()
    },
    stop(): void {
      wanted = 0
    },
    close(): void {
      closed = true
      wanted = 0
      if (started || results.state === 'searching') void bridge.endSearch({ search })
    },
  }
}
