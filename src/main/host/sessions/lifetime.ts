import type { DriverContext, Launch, RunOptions } from '#adapters/definition.ts'
import type { ExitReason } from '#core/log.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import type { SessionEvent } from '#core/session/machine.ts'
import { describeUntrusted } from '#core/trust.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { LocatedAgent } from '../agents/catalog.ts'
import { explainExit } from './exit.ts'
import { type Run, startRun } from './run.ts'
import type { SessionData, SessionServices } from './session-data.ts'

/** What code that drives a session adds to its starts. It is never stored: the variables may hold a key. */
export interface Extras extends Pick<RunOptions, 'outputSchema'>, Pick<Launch, 'env'> {
  /** A start or a note waits for this, because a log has one open run at most. */
  after?: Promise<void>
  /** Runs in place of the session's agent. */
  program?: LocatedAgent
}

export interface LifetimeHost extends Omit<DriverContext, 'write'> {
  dispatch(event: SessionEvent): void
  /** Ends the work that outlives the process. Gives whether the open turn was only that work's. */
  finish(): Promise<boolean>
}

/** One process of a session, from looking for its program to its exit. */
export interface Lifetime {
  /** Set while the process is up. */
  run?: Run
  /** Why Signalbox is ending it, if it is. */
  closing?: ExitReason
  close(reason: ExitReason): void
  ended: Promise<void>
}

export function beginLifetime(
  data: SessionData,
  services: SessionServices,
  extras: Extras,
  host: LifetimeHost,
): Lifetime {
  const { id, agent: type, folder } = data.record()
  const abandoned = Promise.withResolvers<Result<never, undefined>>()

  async function start(): Promise<Result<Run, Failure | undefined>> {
    // A slow login shell must not hold up a stop or a quit.
    const located = Promise.resolve(extras.after).then(() =>
      extras.program ? ok(extras.program) : services.catalog.locate(type, folder),
    )
    const agent = await Promise.race([located, abandoned.promise])
    if (!agent.ok) return agent
    const found = await findFolder(folder, services.paths.home)
    if (!found.ok) return fail({ kind: 'no-folder', message: `This session’s folder, ${folder}, is gone.` })
    const untrusted = extras.program ? [] : await services.trust.untrustedFiles(found.value, [type])
    if (untrusted.length > 0) {
      return fail({
        kind: 'untrusted',
        message: `You have not yet trusted this folder. ${describeUntrusted(untrusted)}`,
      })
    }

    const { mode, model, nativeId, usage } = data.record()
    const forkAt = await services.forks.pending({ id, nativeId })
    const started = await startRun({
      session: id,
      agent: agent.value,
      options: {
        folder,
        origin: services.projects.checkoutFolderOf(found.value),
        mode,
        model: model || undefined,
        resume: nativeId ?? undefined,
        forkAt,
        spentUsd: usage.costUsd,
        outputSchema: extras.outputSchema,
        resources: services.bundle.resources,
      },
      env: extras.env,
      store: services.store,
      relayScript: services.bundle.script('relay'),
      host,
    })
    if (!started.ok) return started
    // The user may have chosen again meanwhile; and a resumed conversation keeps its model until it is told otherwise.
    const now = data.record()
    if (now.mode !== mode) started.value.driver.setMode(now.mode)
    if (now.model !== model || now.model === '') started.value.driver.setModel(now.model || undefined)
    if (now.effort) started.value.driver.setEffort?.(now.effort)
    data.setLive({ steerable: started.value.driver.steer !== undefined })
    return started
  }

  async function live(): Promise<void> {
    const started = await start().catch((error) => fail<Failure>({ kind: 'no-start', message: messageOf(error) }))
    if (!started.ok) return host.dispatch({ type: 'exited', failure: started.error })
    const run = started.value
    lifetime.run = run
    if (lifetime.closing) run.stop()
    if (!run.adapter.conversational && data.record().title === '') data.update({ title: run.adapter.name })
    host.dispatch({ type: 'spawned' })

    const { code, lastWords } = await run.exited
    const answered = await host.finish()
    const { turn, failure } = data.state()
    // A plain command has no turns, so it may end while a line waits for its checkpoint.
    const midTurn = turn !== 'none' && !answered && run.adapter.conversational
    const message = lifetime.closing || failure ? undefined : explainExit(run.adapter, code, lastWords, midTurn)
    // First, because open approvals expire here and their decisions belong in this run's log.
    host.dispatch({ type: 'exited', failure: message === undefined ? undefined : { kind: 'other', message } })
    run.log.end({ type: 'exit', reason: lifetime.closing ?? 'exited', code, failure: message })
    lifetime.run = undefined
  }

  const lifetime: Lifetime = {
    ended: live(),
    close(reason) {
      lifetime.closing = reason
      abandoned.resolve(fail(undefined))
      lifetime.run?.stop()
    },
  }
  return lifetime
}
