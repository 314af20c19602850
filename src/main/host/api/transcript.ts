import { fail, ok, type Result } from '#core/result.ts'
import type { Services } from '../services.ts'
import type { Handlers } from './handlers.ts'
import type { TranscriptFeed } from './transcript-feed.ts'

function present<T>(read: Result<T | undefined>): Result<T> {
  if (!read.ok) return read
  return read.value === undefined ? fail('That is no longer there. Open the session again.') : ok(read.value)
}

/** Serves each session's items and news from one of two places: the built-in parser's, or an addon parser's layer. */
export function transcriptHandlers({ store, sessions, addons }: Services, feed: TranscriptFeed) {
  const layered = new Set<string>()

  function versionFor(id: string): string | undefined {
    const session = sessions.get(id)
    return session.ok ? addons.parserFor(session.value.view().agent)?.version : undefined
  }

  function hide(session: string): void {
    if (layered.delete(session)) feed.add({ session, patches: null })
  }

  // With a layer on screen, news of the log only wakes the page's parser.
  store.onTranscriptUpdate(({ session, patches }) =>
    feed.add({ session, patches: layered.has(session) ? [] : patches }),
  )
  addons.onChange(() => {
    for (const session of layered) if (versionFor(session) === undefined) hide(session)
  })

  return {
    itemPage: ({ session, parent, anchor }) => store.read('itemPage', session, parent, anchor, layered.has(session)),
    wholeItem: async ({ session, item }) => present(await store.read('wholeItem', session, item, layered.has(session))),
    plan: ({ session }) => store.read('plan', session, layered.has(session)),
    rawPage: ({ session, anchor }) => store.read('rawPage', session, anchor),
    wholeLine: async ({ session, position }) => present(await store.read('wholeLine', session, position)),
    hideLayer: ({ session }) => ok(hide(session)),

    async advanceLayer({ session, version, restart, parsed }) {
      // Checked on both sides of the wait: the addon may be disabled or edited at any moment.
      if (versionFor(session) !== version) return ok(null)
      const step = await store.read('advanceLayer', session, version, restart, parsed)
      if (!step.ok) return step
      if (versionFor(session) !== version) return ok(null)
      const { batch, patches } = step.value
      if (batch === null && !layered.has(session)) {
        layered.add(session)
        feed.add({ session, patches: null })
      } else if (layered.has(session) && patches?.length !== 0) feed.add({ session, patches })
      return ok(batch)
    },
  } satisfies Partial<Handlers>
}
