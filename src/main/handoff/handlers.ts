import type { Handlers } from '../api/handlers.ts'
import type { Services } from '../services.ts'

export function handoffHandlers({ sessions: { handoffs } }: Services) {
  return {
    handOver: ({ session, purpose }) => handoffs.handOver(session, purpose),
    takeBack: ({ session }) => handoffs.takeBack(session),
  } satisfies Partial<Handlers>
}
