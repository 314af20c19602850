import { randomUUID } from 'node:crypto'
import type { TerminalState } from '#core/contract/terminal.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { type Handoff, isAtRest, type Purpose } from '#core/session/handoff.ts'
import type { Catalog } from '../../agents/catalog.ts'
import type { Store } from '../../store/store.ts'
import type { SessionData } from '../session-data.ts'
import type { Terminals } from '../terminals/terminals.ts'
import type { Turns } from '../turns.ts'
import type { Bookmarks } from './bookmarks.ts'
import { type ProgramNeeds, prepareProgram } from './program.ts'

export interface HandoffNeeds extends ProgramNeeds {
  catalog: Pick<Catalog, 'adapterOf'>
  store: Store
  terminals: Terminals
  bookmarks: Bookmarks
}

/** Takes one session to its agent's own terminal and back. The two programs never run at the same time. */
export interface SessionHandoff {
  /** Resolves when the program has been started, or cannot be. */
  handOver(purpose: Purpose): Promise<Result<void>>
  takeBack(): Promise<void>
  isAway(): boolean
  /** Drops what a program that failed has left on the screen. */
  dismissLastScreen(): void
}

type OnStart = (started: Result<void>) => void

function problemOf(ending: TerminalState): string | undefined {
  if (ending.type === 'failed') return ending.message
  return ending.type === 'exited' && ending.code !== 0 ? `It exited with code ${ending.code}.` : undefined
}

/** Resolves when the log holds the turns that a crash left in the agent's own terminal. The agent waits for that. */
export function catchUpAfterCrash(data: SessionData, { bookmarks, catalog }: HandoffNeeds): Promise<void> {
  if (catalog.adapterOf(data.record().agent)?.ownTerminal === undefined) return Promise.resolve()
  const caughtUp = bookmarks.catchUp(data)
  data.holdUntil(caughtUp)
  return caughtUp
}

export function createHandoff(
  data: SessionData,
  turns: Pick<Turns, 'close' | 'retry'>,
  needs: HandoffNeeds,
  caughtUp: Promise<void>,
): SessionHandoff {
  const { store, terminals, bookmarks, catalog } = needs
  const { id } = data.record()
  const hasOwnTerminal = () => catalog.adapterOf(data.record().agent)?.ownTerminal !== undefined
  let shown: Handoff | undefined
  /** Set from the request until the return. Aborting it asks for the return. */
  let away: AbortController | undefined
  /** Settles when the log holds all that was done elsewhere. */
  let returned = caughtUp

  function show(next: Handoff | undefined): void {
    if (next === shown) return
    shown = next
    if (!next) terminals.dismissGuest(id)
    data.setHandoff(next)
  }

  /** Gives how the program ended, unless it never ran. */
  async function runProgram(
    purpose: Purpose,
    recalled: AbortSignal,
    onStart: OnStart,
  ): Promise<TerminalState | undefined> {
    await turns.close('idle')
    // A slow login shell or a full disk must not hold up a quit.
    const abandoned = new Promise<undefined>((resolve) => recalled.addEventListener('abort', () => resolve(undefined)))
    if (recalled.aborted) return undefined
    const prepared = await Promise.race([prepareProgram(needs, data.view(), purpose), abandoned])
    if (!prepared?.ok) {
      onStart(prepared ?? ok())
      return undefined
    }
    const { program, bookmark } = prepared.value
    if (bookmark) await Promise.race([bookmarks.put(id, bookmark), abandoned])
    if (recalled.aborted) return undefined

    const guest = terminals.runGuest(data.record(), program)
    void abandoned.then(guest.stop)
    show({ id: randomUUID(), purpose })
    onStart(ok())
    return guest.ended
  }

  async function roundTrip(purpose: Purpose, recalled: AbortSignal, onStart: OnStart): Promise<void> {
    let ending: TerminalState | undefined
    try {
      ending = await runProgram(purpose, recalled, onStart)
    } catch (error) {
      onStart(fail(`The terminal could not be opened: ${messageOf(error)}`))
    }
    await bookmarks.catchUp(data)
    const problem = ending && problemOf(ending)
    away = undefined
    show(shown && problem !== undefined ? { ...shown, problem } : undefined)
    onStart(ok())
    const signedIn = purpose === 'sign-in' && ending?.type === 'exited' && problem === undefined
    if (signedIn && !recalled.aborted && data.record().failure) void turns.retry()
  }

  function dismissLastScreen(): void {
    if (!away) show(undefined)
  }

  return {
    dismissLastScreen,
    isAway: () => away !== undefined,

    async takeBack() {
      away?.abort()
      await returned
      dismissLastScreen()
    },

    async handOver(purpose) {
      if (!hasOwnTerminal()) return fail('Only a Claude Code or Codex session can be handed over.')
      if (away) return fail('This session is in its agent’s own terminal already.')
      if (!isAtRest(data.view())) return fail('The agent is still at work. Wait for it, or stop it first.')
      const problem = store.problem()
      if (problem) return fail(problem)
      away = new AbortController()
      const { signal } = away
      const started = Promise.withResolvers<Result<void>>()
      show(undefined)
      // A program at work must have a row in the sidebar.
      if (data.record().archived) data.update({ archived: false })
      returned = data.whenReleased().then(() => roundTrip(purpose, signal, started.resolve))
      data.holdUntil(returned)
      return started.promise
    },
  }
}
