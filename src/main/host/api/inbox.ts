import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

export function inboxHandlers({ store }: Pick<Services, 'store'>) {
  return {
    decisionPage: (query) => store.read('decisionPage', query),
    dismissedFailures: () => store.read('dismissedFailures'),

    async dismissFailure({ session, at }) {
      await store.unlessStalled(store.write({ op: 'dismiss-failure', session, at }))
      return store.read('dismissedFailures')
    },
  } satisfies Partial<Handlers>
}
