import type { DraftChange } from '#core/contract/composer.ts'
import { ok } from '#core/result.ts'
import type { Signal } from '#core/signal.ts'
import type { Connection } from './connection.ts'
import type { Handlers } from './handlers.ts'
import { onStoredSession } from './on-session.ts'
import type { Services } from './services.ts'

/** A draft that one connection has saved. The others hear of it, or they would later write their old one over it. */
export type SavedDrafts = Signal<{ change: DraftChange; by: Connection }>

/** What the user has typed or attached, and not yet sent. */
export function draftHandlers(
  { store, sessions, resting }: Pick<Services, 'store' | 'sessions' | 'resting'>,
  saved: SavedDrafts,
) {
  const on = onStoredSession(sessions, store)

  return {
    loadDraft: ({ session }) => store.read('draft', session),

    async loadAttached({ session }) {
      const stored = await store.read('draft', session, 'attached')
      if (!stored.ok) return stored
      return ok(stored.value ? JSON.parse(stored.value) : { images: [], pastes: [] })
    },

    saveDraft: on((_, { session, text }, { connection }) => {
      void store.write({ op: 'draft', session, text })
      saved.emit({ change: { session, part: 'text', text }, by: connection })
      return ok()
    }),

    expectPrompt: ({ session }) => ok(resting.expectPrompt(session)),

    noteUnsavedFiles: on((_, { session, paths }) => {
      void store.write({
        op: 'draft',
        session,
        part: 'unsaved-files',
        text: paths.length > 0 ? JSON.stringify(paths) : '',
      })
      return ok()
    }),

    saveAttached: on((_, { session, attached }, { connection }) => {
      const text = attached.images.length + attached.pastes.length > 0 ? JSON.stringify(attached) : ''
      void store.write({ op: 'draft', session, part: 'attached', text })
      saved.emit({ change: { session, part: 'attached', attached }, by: connection })
      return ok()
    }),
  } satisfies Partial<Handlers>
}
