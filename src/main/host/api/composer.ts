import type { Anchor, Page } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import { asEarlierPrompt } from '#core/session/earlier-prompt.ts'
import type { Item } from '#core/transcript/item.ts'
import { createFileFinder } from '../projects/file-finder.ts'
import type { Handlers } from './handlers.ts'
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
      let anchor: Anchor<string> = before === null ? 'end' : { before }
      for (let pages = 0; pages < MAX_PAGES; pages++) {
        const page: Result<Page<Item>> = await store.read('itemPage', session, null, anchor, false)
        if (!page.ok) return page
        const { rows, hasOlder }: Page<Item> = page.value
        const prompt = rows.findLast((item) => item.kind === 'user' && item.text !== '')
        if (prompt) {
          const whole = await store.read('wholeItem', session, prompt.id, false)
          if (!whole.ok) return whole
          return ok(whole.value?.kind === 'user' ? asEarlierPrompt(whole.value) : null)
        }
        if (!hasOlder || !rows[0]) break
        anchor = { before: rows[0].id }
      }
      return ok(null)
    },
  } satisfies Partial<Handlers>
}
