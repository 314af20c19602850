import { ok } from '#core/result.ts'
import { databaseSize, folderUsage } from '../history/disk-usage.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'
import { unlessCancelled } from './unless-cancelled.ts'

export function searchHandlers({ store, sessions, paths }: Pick<Services, 'store' | 'sessions' | 'paths'>) {
  sessions.onRemove(() => void store.read('giveBack'))

  return {
    async search({ search, limit, query }, { connection }) {
      const key = `${connection.id} ${search}`
      if (query) connection.hold(`search ${search}`, () => void store.read('endSearch', key))
      const found = await store.read('search', key, limit, query)
      if (found.ok && found.value.done) connection.release(`search ${search}`)
      return found
    },

    async finishIndexing(_, { signal }) {
      const indexed = await unlessCancelled(store.read('catchUp'), signal)
      if (!indexed.ok) return indexed
      return indexed.value.ok ? ok() : indexed.value
    },

    endSearch: ({ search }, { connection }) => ok(connection.release(`search ${search}`)),
    unindexedItems: () => store.read('unindexed'),
    matchExcerpt: ({ session, item, text, nth }) => store.read('excerpt', session, item, text, nth),
    folderUsage: async () => ok(await folderUsage(paths)),

    async databaseUsage() {
      // On a full disk this fails, and that is when the figures are needed most.
      await store.read('giveBack')
      const usage = await store.read('usage')
      return usage.ok ? ok({ ...usage.value, total: await databaseSize(paths) }) : usage
    },
  } satisfies Partial<Handlers>
}
