import { fail, ok, type Result } from '#core/result.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

function present<T>(read: Result<T | undefined>): Result<T> {
  if (!read.ok) return read
  if (read.value === undefined) return fail('That is no longer there. Open the session again.', 'not-found')
  return ok(read.value)
}

export function transcriptHandlers({ store, sessions }: Pick<Services, 'store' | 'sessions'>) {
  return {
    itemPage: ({ session, parent, anchor }) => store.read('itemPage', session, parent, anchor),
    wholeItem: async ({ session, item }) => present(await store.read('wholeItem', session, item)),
    plan: ({ session }) => store.read('plan', session),
    rawPage: ({ session, anchor }) => store.read('rawPage', session, anchor),
    wholeLine: async ({ session, position }) => present(await store.read('wholeLine', session, position)),
    nextUpdates: (_, { connection }) => ok(connection.transcripts.next()),

    watch({ sessions: wanted }, { connection }) {
      const { transcripts, peer } = connection
      const opened = wanted.filter((session) => !transcripts.isWatching(session) && sessions.get(session).ok)
      if (peer.kind === 'app') for (const session of opened) void store.write({ op: 'viewed', session, at: Date.now() })
      connection.hold('transcripts', store.watch(wanted, transcripts.add))
      transcripts.watch(wanted)
      return ok()
    },
  } satisfies Partial<Handlers>
}
