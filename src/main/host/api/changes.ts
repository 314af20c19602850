import { ok } from '#core/result.ts'
import { createRestorer } from '../sessions/restorer.ts'
import type { Handlers } from './handlers.ts'
import { onSession } from './on-session.ts'
import type { Services } from './services.ts'

export function changesHandlers(services: Services) {
  const { sessions, tracker, forks, store, workstreams } = services
  const restorer = createRestorer(services)
  const on = onSession(sessions)

  return {
    changes: on(async ({ view }, { session, scope }) => {
      const changes = await tracker.list(view(), scope)
      const checkpoints = new Set([...changes.checkpoints, ...(await forks.points(session)).keys()])
      return ok({ ...changes, checkpoints: [...checkpoints], jumps: await forks.jumps(session) })
    }),
    currentBranch: on(({ view }) => tracker.branch(view())),
    changedTexts: on(({ view }, { scope, path }) => tracker.texts(view(), scope, path)),
    previewRestore: on((session, { restoration }) => restorer.preview(session, restoration)),
    restoreFiles: on(async (session, { restoration }) => {
      const restored = await restorer.restore(session, restoration)
      await store.unlessStalled()
      return restored
    }),
    commitFiles: on(async ({ view }, { paths, message }) => {
      const committed = await tracker.commit(view(), paths, message)
      if (!committed.ok) return committed
      // A file that Changes does not list had no box to untick.
      const { files } = await tracker.list(view(), 'session')
      const listed = new Set(files.flatMap(({ path, renamedFrom = path }) => [path, renamedFrom]))
      await workstreams.noteCommit(
        view().folder,
        committed.value.filter((path) => listed.has(path)),
      )
      return ok()
    }),
  } satisfies Partial<Handlers>
}
