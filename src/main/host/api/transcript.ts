import type { TranscriptUpdate } from '#core/contract/contract.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import type { Handlers } from './handlers.ts'
import { createLayerLeases } from './layer-leases.ts'
import type { Services } from './services.ts'

function present<T>(read: Result<T | undefined>): Result<T> {
  if (!read.ok) return read
  if (read.value === undefined) return fail('That is no longer there. Open the session again.', 'not-found')
  return ok(read.value)
}

/** Serves each session's items and updates from one of two places: the built-in parser's, or an addon parser's layer. */
export function transcriptHandlers({ store, sessions, addons }: Pick<Services, 'store' | 'sessions' | 'addons'>) {
  const layered = new Set<string>()
  const leases = createLayerLeases()
  const updates = createSignal<TranscriptUpdate>()

  function versionFor(id: string): string | undefined {
    const session = sessions.get(id)
    return session.ok ? addons.parserFor(session.value.view().agent)?.version : undefined
  }

  function hide(session: string): void {
    if (layered.delete(session)) updates.emit({ session, patches: null })
  }

  store.onTranscriptUpdate(({ session, patches }) => {
    leases.noteLines(session)
    // With a layer on screen, an update of the log only wakes the page's parser.
    updates.emit({ session, patches: layered.has(session) ? [] : patches })
  })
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
    nextUpdates: (_, { connection }) => ok(connection.transcripts.next()),

    watch({ sessions: wanted }, { connection }) {
      const { transcripts, peer } = connection
      const opened = wanted.filter((session) => !transcripts.isWatching(session) && sessions.get(session).ok)
      if (peer.kind === 'app') for (const session of opened) void store.write({ op: 'viewed', session, at: Date.now() })
      connection.hold(
        'transcripts',
        updates.subscribe((update) => transcripts.add(update)),
      )
      transcripts.watch(wanted)
      return ok()
    },

    async advanceLayer({ session, version, restart, parsed }, { connection }) {
      // A window on another machine has parsers of its own.
      const isInUse = () => connection.peer.isRemote || versionFor(session) === version
      // Checked on both sides of the wait: the addon may be disabled or edited at any moment.
      if (!isInUse()) return ok(null)
      const claim = leases.claim(session, connection)
      if (claim === 'refused') return ok(null)
      const step = await store.read('advanceLayer', session, version, restart || claim === 'taken', parsed)
      if (!step.ok) return step
      if (!isInUse()) return ok(null)
      const { batch, patches } = step.value
      leases.noteProgress(session, batch === null)
      if (batch === null && !layered.has(session)) {
        layered.add(session)
        updates.emit({ session, patches: null })
      } else if (layered.has(session) && patches?.length !== 0) {
        updates.emit({ session, patches })
      }
      return ok(batch)
    },
  } satisfies Partial<Handlers>
}
