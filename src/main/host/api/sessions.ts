import { mkdir } from 'node:fs/promises'
import { fail, ok } from '#core/result.ts'
import { TITLE_CHARS } from '#core/session/session.ts'
import { oneLine } from '#core/text.ts'
import type { Handlers } from './handlers.ts'
import { onStoredConversation, onStoredSession } from './on-session.ts'
import type { Services } from './services.ts'

/** Making, naming, setting and removing sessions. */
export function sessionHandlers({
  sessions,
  store,
  workstreams,
}: Pick<Services, 'sessions' | 'store' | 'workstreams'>) {
  const on = onStoredSession(sessions, store)
  const inConversation = onStoredConversation(sessions, store)

  return {
    listSessions: () => ok(sessions.list()),
    deleteSession: ({ session }) => sessions.remove(session),
    setMode: on((session, { mode }) => ok(session.setMode(mode))),
    setModel: inConversation((session, { model }) => ok(session.setModel(model))),
    setEffort: inConversation((session, { effort }) => ok(session.setEffort(effort ?? undefined))),

    async createSession(input) {
      const created = await sessions.create(input)
      return created.ok ? ok(created.value.view()) : created
    },

    renameSession: on((session, { title }) => {
      if (title.trim() === '') return fail('A session needs a name.')
      session.update({ title: oneLine(title, TITLE_CHARS) })
      return ok()
    }),

    archiveSession: on(async (session, { archived }) => {
      session.update({ archived })
      if (archived) await session.close('stopped')
      return ok()
    }),

    restoreFolder: on(async (session) => {
      const { id, folder } = session.view()
      const restored = await workstreams.restoreWorktree(id)
      if (!restored.ok) return restored
      if (restored.value) return ok()
      await mkdir(folder, { recursive: true })
      session.wake()
      return ok()
    }),
  } satisfies Partial<Handlers>
}
