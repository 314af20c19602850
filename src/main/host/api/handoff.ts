import { ok } from '#core/result.ts'
import type { Handlers } from './handlers.ts'
import { onStoredConversation } from './on-session.ts'
import type { Services } from './services.ts'

export function handoffHandlers({ sessions, store }: Pick<Services, 'sessions' | 'store'>) {
  const on = onStoredConversation(sessions, store)
  return {
    handOver: on((session, { purpose }) => session.handOver(purpose)),

    takeBack: on(async (session) => {
      await session.takeBack()
      return ok()
    }),
  } satisfies Partial<Handlers>
}
