import { ok } from '#core/result.ts'
import { asEarlierPrompt } from '#core/session/earlier-prompt.ts'
import { walkItems } from '../store/walk-items.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

/** How far back one press of Up looks: 16,000 items, more than any one turn. */
const MAX_PAGES = 200

export function composerHandlers({ store, catalog }: Pick<Services, 'store' | 'catalog'>) {
  return {
    async listCommands({ agent, folder }) {
      const stored = await store.read('slashCommands', agent, folder)
      if (!stored.ok) return stored
      if (stored.value.length > 0) return stored
      return ok(catalog.adapterOf(agent)?.commands ?? [])
    },

    async earlierPrompt({ session, before }) {
      const anchor = before === null ? 'end' : { before }
      for await (const item of walkItems(store, session, { anchor, maxPages: MAX_PAGES })) {
        if (!item.ok) return item
        if (item.value.kind !== 'user' || item.value.text === '') continue
        const whole = await store.read('wholeItem', session, item.value.id)
        if (!whole.ok) return whole
        return ok(whole.value?.kind === 'user' ? asEarlierPrompt(whole.value) : null)
      }
      return ok(null)
    },
  } satisfies Partial<Handlers>
}
