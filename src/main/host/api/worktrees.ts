import { ok } from '#core/result.ts'
import { checkPrompt } from './check-prompt.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

export function worktreeHandlers({
  overlaps,
  workstreams,
  sessions,
}: Pick<Services, 'overlaps' | 'workstreams' | 'sessions'>) {
  return {
    listOverlaps: () => ok(overlaps.list()),

    async createWorktreeSession(request) {
      const checked = checkPrompt(request.prompt, request.images)
      if (!checked.ok) return checked
      const started = await workstreams.startSession(request)
      if (!started.ok) return started
      const session = sessions.get(started.value.session)
      return session.ok ? ok(session.value.view()) : session
    },
  } satisfies Partial<Handlers>
}
