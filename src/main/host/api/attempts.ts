import { ok } from '#core/result.ts'
import { head } from '#core/text.ts'
import { describeStep, verbOf } from '#core/transcript/describe.ts'
import type { Store } from '../store/store.ts'
import { walkItems } from '../store/walk-items.ts'
import { checkPrompt } from './check-prompt.ts'
import type { Handlers } from './handlers.ts'
import { onSession } from './on-session.ts'
import { readLastTurn } from './rest.ts'
import type { Services } from './services.ts'

/** A column has room for the gist. The session has all of it. */
const ANSWER_CHARS = 20_000

/** The latest step since the last prompt, in a few words. */
async function readLastStep(store: Store, session: string, folder: string): Promise<string | undefined> {
  for await (const read of walkItems(store, session, { maxPages: 1 })) {
    if (!read.ok || read.value.kind === 'user') return undefined
    if (read.value.kind !== 'step') continue
    const { verb, subject } = describeStep(read.value)
    return `${verbOf(read.value, verb, false)} ${subject.replace(`${folder}/`, '')}`
  }
  return undefined
}

export function attemptHandlers({
  workstreams,
  sessions,
  store,
}: Pick<Services, 'workstreams' | 'sessions' | 'store'>) {
  const { attempts } = workstreams
  return {
    checkAttempt: ({ session }) => attempts.check(session),
    keepAttempt: ({ session }) => attempts.keep(session),
    discardAttempts: ({ session }) => attempts.discardAll(session),
    restoreAttempts: ({ session }) => attempts.restore(session),

    async startAttempts(request) {
      const checked = checkPrompt(request.prompt, request.images)
      if (!checked.ok) return checked
      const started = await attempts.start(request)
      if (!started.ok) return started
      return ok(started.value.map(sessions.get).flatMap((session) => (session.ok ? [session.value.view()] : [])))
    },

    attemptProgress: onSession(sessions)(async ({ view }, { session }) => {
      const [turn, doing] = await Promise.all([
        readLastTurn(store, session),
        readLastStep(store, session, view().folder),
      ])
      return ok({ answer: head(turn?.answer ?? '', ANSWER_CHARS), doing })
    }),
  } satisfies Partial<Handlers>
}
