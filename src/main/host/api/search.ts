import { ok } from '#core/result.ts'
import { databaseSize, folderUsage } from '../history/disk-usage.ts'
import type { Services } from '../services.ts'
import type { Handlers } from './handlers.ts'

export function searchHandlers({ store, sessions, paths }: Services) {
  sessions.onRemove(() => void store.read('giveBack'))

  return {
    search: ({ search, limit, query }) => store.read('search', search, limit, query),
    endSearch: ({ search }) => store.read('endSearch', search),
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
