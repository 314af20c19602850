import { ok } from '#core/result.ts'
import { asEarlierPrompt } from '#core/session/earlier-prompt.ts'
import { createFileFinder } from '../projects/file-finder.ts'
import type { Handlers } from './handlers.ts'
import { newestFirst } from './newest-first.ts'
import type { Services } from './services.ts'

/** How far back one press of Up looks: 16,000 items, more than any one turn. */
const MAX_PAGES = 200

export function composerHandlers({ store, sessions, catalog }: Pick<Services, 'store' | 'sessions' | 'catalog'>) {
  const find = createFileFinder(catalog.loginEnvironment)

  return {
    async findFiles({ session, query }) {
      const found = sessions.get(session)
      return found.ok ? ok(await find(found.value.view().folder, query)) : found
    },

    async listCommands({ session }) {
      const found = sessions.get(session)
      if (!found.ok) return found
      const view = found.value.view()
      const stored = await store.read('slashCommands', view.agent, view.folder)
      if (!stored.ok) return stored
      if (stored.value.length > 0) return stored
      return ok(catalog.adapterOf(view.agent)?.commands ?? [])
    },

    async earlierPrompt({ session, before }) {
      const anchor = before === null ? 'end' : { before }
      for await (const item of newestFirst(store, session, { anchor, maxPages: MAX_PAGES })) {
        if (!item.ok) return item
        if (item.value.kind !== 'user' || item.value.text === '') continue
        const whole = await store.read('wholeItem', session, item.value.id, false)
        if (!whole.ok) return whole
        return ok(whole.value?.kind === 'user' ? asEarlierPrompt(whole.value) : null)
      }
      return ok(null)
    },
  } satisfies Partial<Handlers>
}
