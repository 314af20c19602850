import { ok } from '#core/result.ts'
import type { Handlers } from './handlers.ts'
import { onStoredSession } from './on-session.ts'
import type { Services } from './services.ts'

export function opinionHandlers({ opinions, sessions, store }: Pick<Services, 'opinions' | 'sessions' | 'store'>) {
  const on = onStoredSession(sessions, store)
  return {
    askForReview: (request) => opinions.ask(request),
    endReview: on(async (_, { session }) => ok(await opinions.end(session))),
    listFindings: ({ session }) => store.read('findings', session),
    dropFinding: on((_, { session, finding }) => ok(opinions.dropFinding(session, finding))),
  } satisfies Partial<Handlers>
}
