import { fail, ok, type Result } from '#core/result.ts'
import type { HandedView, Purpose } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Session } from '../session.ts'
import { createBookmarks } from './bookmarks.ts'
import { createHandoff, type HandoffServices, type SessionHandoff } from './handoff.ts'

type Announce = (view: HandedView) => void

/** The sessions whose agent has a terminal interface of its own. */
export function createHandoffs(services: HandoffServices) {
  const bookmarks = createBookmarks(services.store)
  const handoffs = new Map<string, SessionHandoff>()

  return {
    /** Makes a session that can be handed over, and whose announcements say when it is. */
    equip(create: (announce: (view: SessionView) => void) => Session, announce: Announce): Session {
      const inner = create((view) => announce({ ...view, handoff: handoff.current() }))
      const handoff: SessionHandoff = createHandoff(inner, services, bookmarks, () => announce(handoff.session.view()))
      handoffs.set(inner.view().id, handoff)
      return handoff.session
    },
    forget: (session: string) => void handoffs.delete(session),

    handOver: async (session: string, purpose: Purpose): Promise<Result<void>> =>
      handoffs.get(session)?.handOver(purpose) ?? fail('Only a Claude Code or Codex session can be handed over.'),

    async takeBack(session: string): Promise<Result<void>> {
      await handoffs.get(session)?.takeBack()
      await services.store.unlessStalled()
      return ok()
    },
  }
}
