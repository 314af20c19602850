import { randomUUID } from 'node:crypto'
import type { DriverContext, DriverEvent } from '#adapters/definition.ts'
import type { ExitReason } from '#core/log.ts'
import { fail, messageOf, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import type { SessionEvent } from '#core/session/machine.ts'
import { COMMAND } from '#core/session/session.ts'
import { describeUntrusted } from '#core/trust.ts'
import type { Bundle } from '../../system/bundle.ts'
import { findFolder, identityOfFolder } from '../../system/files/folder.ts'
import type { Paths } from '../../system/paths.ts'
import type { LocatedAgent } from '../agents/catalog.ts'
import { processClock } from '../processes/process-list.ts'
import type { PortBlocks } from '../projects/port-blocks.ts'
import type { Projects } from '../projects/projects.ts'
import type { Trust } from '../projects/trust/trust.ts'
import type { Store } from '../store/store.ts'
import { explainExit, fateOf, type GivenPrompt } from './exit.ts'
import type { Forks } from './forks.ts'
import { type Run, startRun } from './run.ts'
import type { Confinement } from './sandbox/confinement.ts'
import type { Sandbox } from './sandbox/sandbox.ts'
import type { LaunchOptions } from './session.ts'
import type { SessionData } from './session-data.ts'
import { fullTextFile } from './switching/brief.ts'

const SENT_AGAIN = 'exited without answering this message, so it starts again and gets it once more.'
const SHOW_WORK: DriverEvent['type'][] = ['saying', 'said', 'tool-started']

export interface ProcessNeeds {
  store: Store
  trust: Trust
  projects: Projects
  portBlocks: PortBlocks
  forks: Forks
  paths: Paths
  bundle: Bundle
}

/** What a kind of session runs. It is asked at each start. */
export interface Launcher {
  locate(folder: string): Promise<Result<LocatedAgent, Failure>>
  launchOptions(): LaunchOptions
}

export interface ProcessCallbacks extends Omit<DriverContext, 'write'> {
  dispatch(event: SessionEvent): void
  confinement: Confinement
  /** Ends the work that outlives the process. Gives whether the open turn was only that work's. */
  finish(): Promise<boolean>
}

/** One process of a session, from looking for its program to its exit. */
export interface SessionProcess {
  /** Set while the process is up. */
  run?: Run
  /** Set once it has begun to start, if it is confined. */
  sandbox?: Sandbox
  /** The terms of confinement that it started under. */
  terms?: string
  given?: GivenPrompt
  /** Its first word or step. Its own helpers, such as MCP servers, are older, and what its steps have left is not. */
  workingSince?: { processClock: number; epochMs: number }
  /** The agent has set itself a prompt for later, which would end with the process. */
  hasSchedule?: boolean
  /** Why Signalbox is ending it, if it is. */
  closing?: ExitReason
  /** Tells the session whether a process that started now would be confined differently. */
  checkTerms(): void
  /** Likewise, if the folder that it stands in is no longer the one at that path. */
  checkFolder(): void
  close(reason: ExitReason): void
  ended: Promise<void>
}

export function startSessionProcess(
  data: SessionData,
  { store, trust, projects, portBlocks, forks, paths, bundle }: ProcessNeeds,
  launcher: Launcher,
  callbacks: ProcessCallbacks,
): SessionProcess {
  const { id, folder } = data.record()
  const { outputSchema, env } = launcher.launchOptions()
  const abandoned = Promise.withResolvers<Result<never, undefined>>()
  let isOver = false
  let startedIn: string | undefined
  const hasLostFolder = () => identityOfFolder(folder) !== startedIn

  function noteWork(): void {
    sessionProcess.workingSince ??= { processClock: processClock(), epochMs: Date.now() }
  }

  const ask: DriverContext['ask'] = (request, withdrawn) => {
    noteWork()
    return callbacks.ask(request, withdrawn)
  }

  const screen: DriverContext['screen'] = (request) => {
    noteWork()
    return callbacks.screen(request)
  }

  /** While the disk takes no writes, a parser's last word can come when another process has the session. */
  function emit(event: DriverEvent): void {
    if (SHOW_WORK.includes(event.type)) noteWork()
    const schedulingTools = sessionProcess.run?.adapter.schedulingTools
    if (event.type === 'tool-started' && schedulingTools?.includes(event.tool)) sessionProcess.hasSchedule = true
    if (!isOver || event.type !== 'failed') callbacks.emit(event)
  }

  async function start(): Promise<Result<Run, Failure | undefined>> {
    // A slow login shell must not hold up a stop or a quit.
    const located = data.whenReleased().then(() => launcher.locate(folder))
    const agent = await Promise.race([located, abandoned.promise])
    if (!agent.ok) return agent
    // Only now, since a change of agent holds the start back.
    const type = data.record().agent
    const found = await findFolder(folder, paths.home)
    if (!found.ok) return fail({ kind: 'no-folder', message: `This session’s folder, ${folder}, is gone.` })
    startedIn = identityOfFolder(folder)
    const untrusted = await trust.untrustedFiles(found.value, [type])
    if (untrusted.length > 0) {
      return fail({
        kind: 'untrusted',
        message: `You have not yet trusted this folder. ${describeUntrusted(untrusted)}`,
      })
    }

    const { confinement } = callbacks
    sessionProcess.terms = confinement.terms()
    const { args, environment, git, sharing, usesSignIn, warning } = agent.value
    const occupant = { agent: type === COMMAND ? undefined : { id: type, args }, env: environment(env) }
    const readable = [...(sharing?.paths ?? []), fullTextFile(paths, id)]
    const sandbox = await confinement.open({ ...occupant, readable, writable: git?.writable })
    if (!sandbox.ok) return sandbox
    sessionProcess.sandbox = sandbox.value

    const ports = await portBlocks.environmentOf(data.record().workspace)
    const { mode, model, nativeId, usage, takeover } = data.record()
    const memory = await forks.toResume({ id, nativeId })
    // A new conversation, as after a move or a lost one, counts its cost from nothing.
    const earlierUsd = memory.nativeId === null ? usage.costUsd : (takeover?.earlierUsd ?? 0)
    if (earlierUsd !== (takeover?.earlierUsd ?? 0))
      data.update({ takeover: { firstAgent: type, ...takeover, earlierUsd } })
    const started = await startRun({
      session: id,
      agent: agent.value,
      options: {
        folder,
        origin: projects.checkoutFolderOf(found.value),
        mode,
        model: model || undefined,
        resume: memory.nativeId ?? undefined,
        forkAt: memory.at,
        spentUsd: usage.costUsd - earlierUsd,
        sharesWith: sharing?.from,
        usesSignIn,
        outputSchema,
        resources: bundle.resources,
      },
      env: { ...ports, ...env },
      sandbox: sandbox.value,
      store,
      relayScript: bundle.script('relay'),
      driverContext: { ...callbacks, emit, ask, screen },
    })
    if (!started.ok) return started
    if (warning) void started.value.log.record({ type: 'notice', level: 'warning', text: warning })
    // The user may have chosen again meanwhile; and a resumed conversation keeps its model until it is told otherwise.
    const now = data.record()
    if (now.mode !== mode) started.value.driver.setMode(now.mode)
    if (now.model !== model || now.model === '') started.value.driver.setModel(now.model || undefined)
    if (now.effort) started.value.driver.setEffort?.(now.effort)
    data.setLive({ steerable: started.value.driver.steer !== undefined, confined: sandbox.value !== undefined })
    return started
  }

  async function runToExit(): Promise<void> {
    const started = await start().catch((error) => fail<Failure>({ kind: 'no-start', message: messageOf(error) }))
    if (!started.ok) {
      await sessionProcess.sandbox?.close()
      return callbacks.dispatch({ type: 'exited', failure: started.error })
    }
    const run = started.value
    sessionProcess.run = run
    if (sessionProcess.closing) run.stop()
    if (!run.adapter.conversational && data.record().title === '') data.update({ title: run.adapter.name })
    const unsubscribe = callbacks.confinement.onChange(sessionProcess.checkTerms)
    sessionProcess.checkTerms()
    callbacks.dispatch({ type: 'spawned' })

    const { code, lastWords } = await run.exited
    unsubscribe()
    await sessionProcess.sandbox?.close()
    await endRun(run, code, lastWords)
  }

  async function endRun(run: Run, code: number, lastWords: string): Promise<void> {
    const { adapter, driver, log } = run
    const answered = await callbacks.finish()
    const { closing, given } = sessionProcess
    const { turn, failure } = data.state()
    const isOpen = turn !== 'none' && !answered
    const fate = () => (given && turn === 'running' && isOpen && code === 0 ? fateOf(given, driver) : 'ended')
    // A plain command has no turns, so it may end while a line waits for its checkpoint.
    const message =
      closing || failure ? undefined : explainExit(adapter, code, lastWords, isOpen && adapter.conversational)
    const missed = given && fate() === 'missed' ? { ...given.prompt, id: randomUUID() } : undefined
    if (missed) void log.record({ type: 'notice', level: 'info', text: `${adapter.name} ${SENT_AGAIN}` })
    // First, because open approvals expire here and their decisions belong in this run's log.
    callbacks.dispatch({ type: 'exiting', missed })
    log.end({ type: 'exit', reason: closing ?? 'exited', code, failure: message })
    sessionProcess.run = undefined

    // The end of the log flushes the parser, which may yet end the turn or fail it.
    if (driver.receiveParsed) await store.unlessStalled()
    isOver = true
    const isSettled = data.state().failure !== null || sessionProcess.closing !== undefined
    const cutShort = !isSettled && fate() === 'cut-short' ? explainExit(adapter, code, lastWords, true) : undefined
    if (cutShort) data.logAlone({ type: 'notice', level: 'error', text: cutShort })
    const problem = isSettled ? undefined : (message ?? cutShort)
    callbacks.dispatch({
      type: 'exited',
      failure: problem === undefined ? undefined : { kind: 'other', message: problem },
    })
  }

  const sessionProcess: SessionProcess = {
    ended: runToExit(),
    checkTerms() {
      // A plain command cannot be resumed, so it keeps its terms to its end.
      if (!sessionProcess.run?.adapter.conversational) return
      const is = callbacks.confinement.terms() !== sessionProcess.terms || hasLostFolder()
      if (is !== (data.state().outdated ?? false)) callbacks.dispatch({ type: 'outdated', is })
    },
    checkFolder() {
      if (hasLostFolder()) sessionProcess.checkTerms()
    },
    close(reason) {
      sessionProcess.closing = reason
      abandoned.resolve(fail(undefined))
      sessionProcess.run?.stop()
    },
  }
  return sessionProcess
}
