import type { Services } from '../services.ts'
import type { Handlers } from './handlers.ts'

export function handoffHandlers({ sessions: { handoffs } }: Pick<Services, 'sessions'>) {
  return {
    handOver: ({ session, purpose }) => handoffs.handOver(session, purpose),
    takeBack: ({ session }) => handoffs.takeBack(session),
  } satisfies Partial<Handlers>
}
