import { parseName } from '#core/forge/addresses.ts'
import type { PullRequest } from '#core/forge/pull-request.ts'
import { createKeyedQueue } from '../../../system/keyed-queue.ts'
import type { Followed } from './followed.ts'
import type { Forge } from './forge.ts'

const WATCHED_MS = 30_000
const UNWATCHED_MS = 5 * 60_000
/** More in one query make GitHub give up on it. */
const MAX_IN_QUERY = 50

const GONE = 'The forge no longer has this request, or you can no longer see it.'

/** Keeps the followed requests up to date, with one query for each repository. */
export interface Polling {
  /** Someone is looking, so what was last asked about half a minute ago is asked again. */
  look(): Promise<void>
  /** Asks now: about one repository, or all. */
  poll(repository?: string): Promise<void>
  close(): Promise<void>
}

export function startPolling(followed: Followed, forge: Forge): Polling {
  const askedAt = new Map<string, number>()
  const queue = createKeyedQueue()
  let isClosed = false

  /** A closed request can be opened again, so only a merge ends the following. */
  const unmerged = () => followed.entries().filter(([, { state }]) => state !== 'merged')

  async function askAbout(repository: string, entries: [string, PullRequest][]): Promise<void> {
    const numbers = [...new Set(entries.map(([, { number }]) => number))]
    const answer = await forge.statuses(parseName(repository), numbers)
    for (const [holder, asked] of entries) {
      const now = followed.get(holder)
      if (isClosed || now?.number !== asked.number || now.repository !== repository) continue
      const status = answer.ok ? answer.value.find(({ number }) => number === now.number) : undefined
      const trouble = answer.ok ? GONE : answer.error
      followed.set(holder, { ...now, ...status, trouble: status ? undefined : trouble })
    }
  }

  function pollOne(repository: string): Promise<void> {
    askedAt.set(repository, Date.now())
    return queue.run(repository, async () => {
      const entries = unmerged().filter(([, request]) => request.repository === repository)
      for (let start = 0; start < entries.length && !isClosed; start += MAX_IN_QUERY) {
        await askAbout(repository, entries.slice(start, start + MAX_IN_QUERY))
      }
    })
  }

  async function pollWhere(isDue: (repository: string) => boolean): Promise<void> {
    const repositories = new Set(unmerged().map(([, { repository }]) => repository))
    await Promise.all([...repositories].filter(isDue).map(pollOne))
  }

  function isOlderThan(ms: number, repository: string): boolean {
    const now = Date.now()
    return now - (askedAt.get(repository) ?? 0) >= ms && now >= forge.quietUntil(parseName(repository).host)
  }

  const timer = setInterval(() => pollWhere((repository) => isOlderThan(UNWATCHED_MS, repository)), WATCHED_MS).unref()

  return {
    look: () => pollWhere((repository) => isOlderThan(WATCHED_MS, repository)),
    poll: (only) => pollWhere((repository) => only === undefined || repository === only),

    async close() {
      isClosed = true
      clearInterval(timer)
      await queue.settled()
    },
  }
}
