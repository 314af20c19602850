import { randomUUID } from 'node:crypto'
import type { TerminalState } from '#core/contract/terminal.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { type HandedView, type Handoff, isAtRest, type Purpose } from '#core/session/handoff.ts'
import type { Extras } from '../lifetime.ts'
import type { Session, SessionServices } from '../session.ts'
import type { Shells } from '../terminals/shells.ts'
import type { Bookmarks } from './bookmarks.ts'
import { prepareProgram } from './program.ts'

export type HandoffServices = Pick<SessionServices, 'store' | 'catalog' | 'paths' | 'forks'> & { shells: Shells }

export type SessionHandoff = ReturnType<typeof createHandoff>

function problemOf(ending: TerminalState): string | undefined {
  if (ending.type === 'failed') return ending.message
  return ending.type === 'exited' && ending.code !== 0 ? `It exited with code ${ending.code}.` : undefined
}

/** Takes one session to its agent's own terminal and back. The two programs never run at the same time. */
export function createHandoff(inner: Session, services: HandoffServices, bookmarks: Bookmarks, announce: () => void) {
  const { store, shells } = services
  const { id } = inner.view()
  let shown: Handoff | undefined
  /** Set from the request until the return. Aborting it asks for the return. */
  let away: AbortController | undefined
  let extras: Extras = {}
  /** Settles when the log holds all that was done elsewhere. At first, that is what a crash may have left. */
  let back = bookmarks.catchUp(inner)

  /** A start waits for the return, whatever else it waits for. */
  const holdStarts = () => inner.setExtras({ ...extras, after: back.then(() => extras.after) })

  function show(next: Handoff | undefined): void {
    if (next === shown) return
    shown = next
    if (!next) shells.dismissGuest(id)
    announce()
  }

  /** Gives how the program ended, unless it never ran. */
  async function visit(purpose: Purpose, recalled: AbortSignal, onStart: (started: Result<void>) => void) {
    await inner.close('idle')
    // A slow login shell or a full disk must not hold up a quit.
    const abandoned = new Promise<undefined>((resolve) => recalled.addEventListener('abort', () => resolve(undefined)))
    if (recalled.aborted) return undefined
    const prepared = await Promise.race([prepareProgram(services, inner.view(), purpose), abandoned])
    if (!prepared?.ok) return void onStart(prepared ?? ok())
    const { program, bookmark } = prepared.value
    if (bookmark) await Promise.race([bookmarks.put(id, bookmark), abandoned])
    if (recalled.aborted) return undefined

    const guest = shells.runGuest(inner.view(), program)
    void abandoned.then(guest.stop)
    show({ id: randomUUID(), purpose })
    onStart(ok())
    return guest.ended
  }

  async function roundTrip(purpose: Purpose, recalled: AbortSignal, onStart: (started: Result<void>) => void) {
    const ending = await visit(purpose, recalled, onStart).catch(
      (error) => void onStart(fail(`The terminal could not be opened: ${messageOf(error)}`)),
    )
    await bookmarks.catchUp(inner)
    const problem = ending && problemOf(ending)
    away = undefined
    show(shown && problem !== undefined ? { ...shown, problem } : undefined)
    onStart(ok())
    const signedIn = purpose === 'sign-in' && ending?.type === 'exited' && problem === undefined
    if (signedIn && !recalled.aborted && inner.view().failure) void inner.retry()
  }

  async function takeBack(): Promise<void> {
    away?.abort()
    await back
    if (!away) show(undefined)
  }

  holdStarts()

  const session: Session = {
    ...inner,
    view: (): HandedView => ({ ...inner.view(), ...(shown && { handoff: shown }) }),
    hasProcess: () => away !== undefined || inner.hasProcess(),
    submit(...message) {
      // Whoever goes on has read the last screen of a program that failed.
      if (!away) show(undefined)
      return inner.submit(...message)
    },
    setExtras(next) {
      extras = next
      holdStarts()
    },
    async close(reason) {
      await Promise.all([inner.close(reason), takeBack()])
    },
  }

  return {
    session,
    takeBack,
    current: () => shown,

    /** Resolves when the program has been started, or cannot be. */
    async handOver(purpose: Purpose): Promise<Result<void>> {
      if (away) return fail('This session is in its agent’s own terminal already.')
      if (!isAtRest(inner.view())) return fail('The agent is still at work. Wait for it, or stop it first.')
      const problem = store.problem()
      if (problem) return fail(problem)
      away = new AbortController()
      const { signal } = away
      const started = Promise.withResolvers<Result<void>>()
      show(undefined)
      // A program at work must have a row in the sidebar.
      if (inner.view().archived) inner.update({ archived: false })
      back = Promise.all([back, extras.after]).then(() => roundTrip(purpose, signal, started.resolve))
      holdStarts()
      return started.promise
    },
  }
}
