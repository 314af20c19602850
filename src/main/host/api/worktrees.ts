import { ok } from '#core/result.ts'
import type { Services } from '../services.ts'
import type { Send } from './api.ts'
import type { Handlers } from './handlers.ts'

export function worktreeHandlers({ overlaps, workstreams, sessions }: Services, send: Send) {
  overlaps.onChange((all) => send('overlaps', all))
  return {
    listOverlaps: () => ok(overlaps.list()),
    async createWorktreeSession(request) {
      const started = await workstreams.startSession(request)
      const session = started.ok ? sessions.get(started.value.session) : started
      return session.ok ? ok(session.value.view()) : session
    },
  } satisfies Partial<Handlers>
}
