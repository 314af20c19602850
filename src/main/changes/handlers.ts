import { ok, type Result } from '#core/result.ts'
import type { Handlers } from '../api/handlers.ts'
import type { Services } from '../services.ts'
import type { Session } from '../sessions/session.ts'
import { createRestorer } from './restorer.ts'

export function changesHandlers(services: Services) {
  const { sessions, tracker, forks, store } = services
  const restorer = createRestorer(services)

  function on<Input extends { session: string }, Reply>(
    act: (session: Session, input: Input) => Promise<Result<Reply>>,
  ) {
    return async (input: Input): Promise<Result<Reply>> => {
      const session = sessions.get(input.session)
      return session.ok ? act(session.value, input) : session
    }
  }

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
