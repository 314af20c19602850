import { z } from 'zod'
import type { Dismissed } from '#core/inbox/items.ts'
import { ok, type Result } from '#core/result.ts'
import type { Services } from '../services.ts'
import { readState } from '../store/state.ts'
import type { Handlers } from './handlers.ts'

const STATE_KEY = 'dismissed'

export function inboxHandlers({ store, sessions }: Services) {
  let dismissed: Dismissed | undefined

  async function load(): Promise<Result<void>> {
    if (dismissed) return ok()
    const stored = await readState(store, STATE_KEY, z.record(z.string(), z.number()))
    if (!stored.ok) return stored
    dismissed ??= stored.value ?? {}
    return ok()
  }

  return {
    decisionPage: (query) => store.read('decisionPage', query),

    async dismissedFailures() {
      const loaded = await load()
      return loaded.ok ? ok({ ...dismissed }) : loaded
    },

    async dismissFailure({ session, at }) {
      const loaded = await load()
      if (!loaded.ok) return loaded
      const asked: Dismissed = { ...dismissed, [session]: at }
      // Sessions that have moved on, or are gone, drop out.
      const still = sessions.list().filter(({ id, updatedAt }) => asked[id] === updatedAt)
      dismissed = Object.fromEntries(still.map(({ id, updatedAt }) => [id, updatedAt]))
      await store.unlessStalled(store.write({ op: 'state', key: STATE_KEY, value: JSON.stringify(dismissed) }))
      return ok(dismissed)
    },
  } satisfies Partial<Handlers>
}
