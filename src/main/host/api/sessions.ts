import { mkdir } from 'node:fs/promises'
import { isActive } from '#core/inbox/items.ts'
import { fail, ok } from '#core/result.ts'
import { TITLE_CHARS } from '#core/session/title.ts'
import { oneLine } from '#core/text.ts'
import { forkSession } from '../sessions/fork-session.ts'
import { checkPrompt } from './check-prompt.ts'
import type { Handlers } from './handlers.ts'
import { onStoredConversation, onStoredSession } from './on-session.ts'
import type { Services } from './services.ts'

/** Making, naming, setting and removing sessions. */
export function sessionHandlers({
  sessions,
  store,
  docks,
  forks,
  outcomes,
  workstreams,
}: Pick<Services, 'sessions' | 'store' | 'docks' | 'forks' | 'outcomes' | 'workstreams'>) {
  const on = onStoredSession(sessions, store)
  const inConversation = onStoredConversation(sessions, store)

  /** Only an agent's session shows the dock. */
  function isDockShown(workspace: string, without?: string): boolean {
    return sessions
      .list()
      .filter((session) => session.workspace === workspace && !session.archived && session.id !== without)
      .map(({ id }) => sessions.get(id))
      .some((found) => found.ok && found.value.kind !== 'terminal')
  }

  /** Once no session in the sidebar shows a dock, nothing may run on in it unseen. */
  async function closeUnusedDock(workspace: string): Promise<void> {
    if (!isDockShown(workspace)) await docks.closeWorkspace(workspace)
  }

  return {
    listSessions({ startingWith = '', onlyActive = false }) {
      const start = startingWith.toLowerCase()
      const named = sessions.list().filter(({ id }) => id.toLowerCase().startsWith(start))
      return ok(onlyActive ? named.filter(isActive) : named)
    },
    setMode: on((session, { mode }) => ok(session.setMode(mode))),
    setModel: inConversation((session, { model }) => ok(session.setModel(model))),
    setEffort: inConversation((session, { effort }) => ok(session.setEffort(effort ?? undefined))),

    markSession: on((session, { session: _, ...marks }) => ok(session.update(marks))),
    markReviewed: on(async (_, { session }) => ok(await outcomes.markReviewed(session))),

    async deleteSession({ session }) {
      const found = sessions.get(session)
      if (!found.ok) return found
      const { workspace } = found.value.view()
      const removed = await sessions.remove(session)
      if (!removed.ok) return removed
      await closeUnusedDock(workspace)
      return ok(await workstreams.releaseWorktree(workspace))
    },

    commandsAtStake({ session }) {
      const found = sessions.get(session)
      if (!found.ok) return found
      const { workspace } = found.value.view()
      if (isDockShown(workspace, session)) return ok([])
      const running = docks.busy().filter((each) => each.workspace === workspace)
      return ok(running.map(({ name }) => name))
    },

    forkSession: inConversation(async (source, { turn }) => {
      const fork = await forkSession({ sessions, forks, store }, source, turn)
      return fork.ok ? ok(fork.value.view()) : fork
    }),

    async createSession(input) {
      const checked = checkPrompt(input.prompt, input.images)
      if (!checked.ok) return checked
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
      if (archived) await Promise.all([session.close('stopped'), closeUnusedDock(session.view().workspace)])
      return ok()
    }),

    restoreFolder: on(async (session) => {
      const { id, folder, attempt } = session.view()
      const undone = attempt?.verdict === 'discarded' ? await workstreams.attempts.restore(id) : ok()
      if (!undone.ok) return undone
      const restored = await workstreams.restoreWorktree(id)
      if (!restored.ok) return restored
      if (restored.value) return ok()
      await mkdir(folder, { recursive: true })
      session.wake()
      return ok()
    }),
  } satisfies Partial<Handlers>
}
