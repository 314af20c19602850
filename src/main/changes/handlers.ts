import { ok } from '#core/result.ts'
import type { Handlers } from '../api/handlers.ts'
import { onSession } from '../api/on-session.ts'
import type { Services } from '../services.ts'
import { createRestorer } from './restorer.ts'

export function changesHandlers(services: Services) {
  const { sessions, tracker, forks, store } = services
  const restorer = createRestorer(services)
  const on = onSession(sessions)

  return {
    changes: on(async ({ view }, { session, scope }) => {
      const changes = await tracker.list(view(), scope)
      const checkpoints = new Set([...changes.checkpoints, ...Object.keys(await forks.points(session))])
      return ok({ ...changes, checkpoints: [...checkpoints], jumps: await forks.jumps(session) })
    }),
    currentBranch: on(({ view }) => tracker.branch(view())),
    changedTexts: on(({ view }, { before, after }) => tracker.texts(view(), before, after)),
    previewRestore: on((session, { restoration }) => restorer.preview(session, restoration)),
    restoreFiles: on(async (session, { restoration }) => {
      const restored = await restorer.restore(session, restoration)
      await store.unlessStalled()
      return restored
    }),
    commitFiles: on(({ view }, { paths, message }) => tracker.commit(view(), paths, message)),
  } satisfies Partial<Handlers>
}
