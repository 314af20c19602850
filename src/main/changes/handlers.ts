import { sep } from 'node:path'
import { type HandedView, isAtRest } from '#core/ipc/handoff.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import type { Handlers } from '../api/handlers.ts'
import type { Services } from '../services.ts'
import type { Session } from '../sessions/session.ts'

const within = (outer: string, inner: string) => (inner + sep).startsWith(outer + sep)

function isAtWork(session: HandedView): boolean {
  const { agent, handoff } = session
  // What an agent does in its own terminal cannot be seen from here.
  if (handoff && handoff.problem === undefined) return true
  return agent !== TERMINAL && !isAtRest(session)
}

export function changesHandlers({ sessions, tracker, store }: Services) {
  function on<Input extends { session: string }, Reply>(
    act: (session: Session, input: Input) => Promise<Result<Reply>>,
  ) {
    return async (input: Input): Promise<Result<Reply>> => {
      const session = sessions.get(input.session)
      return session.ok ? act(session.value, input) : session
    }
  }

  /** Files must not be put back under an agent's hands, be it this session's or another's in the same folder. */
  function refusal({ id, folder }: SessionView): Result<never> | undefined {
    const busy = sessions
      .list()
      .find((other) => isAtWork(other) && (within(folder, other.folder) || within(other.folder, folder)))
    if (!busy) return undefined
    const who = busy.id === id ? 'The agent' : `The session “${busy.title}”`
    return fail(`${who} is working in this folder. Stop it or let it finish, then try again.`)
  }

  return {
    changes: on(async ({ view }, { scope }) => ok(await tracker.list(view(), scope))),
    changedTexts: on(({ view }, { before, after }) => tracker.texts(view(), before, after)),
    previewRestore: on(async ({ view }, { restoration }) => refusal(view()) ?? tracker.preview(view(), restoration)),
    restoreFiles: on(async ({ view, note }, { restoration }) => {
      const mark = (text: string, checkpoint: string) => note({ type: 'notice', level: 'info', text, checkpoint })
      const restored = refusal(view()) ?? (await tracker.restore(view(), restoration, mark))
      if (!store.problem()) await store.settled()
      return restored
    }),
    commitFiles: on(({ view }, { paths, message }) => tracker.commit(view(), paths, message)),
  } satisfies Partial<Handlers>
}
