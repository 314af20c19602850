import { randomUUID } from 'node:crypto'
import type { DriverEvent } from '#adapters/definition.ts'
import type { ConsoleRecord, ExitReason } from '#core/log.ts'
import type { Mode } from '#core/policy/request.ts'
import { fail, messageOf } from '#core/result.ts'
import { isIdle, type SessionEffect, type SessionEvent, transition } from '#core/session/machine.ts'
import type { Prompt } from '#core/session/session.ts'
import { titleFrom } from '#core/session/title.ts'
import { createSignal } from '#core/signal.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { SettingsFile } from '../../system/settings/settings-file.ts'
import type { Catalog } from '../agents/catalog.ts'
import type { Environment } from '../processes/environment.ts'
import type { Tracker } from '../projects/changes/tracker.ts'
import { type FactNeeds, isFact, keepFact } from './agent-facts.ts'
import { type ArtifactNeeds, type Artifacts, createArtifacts } from './artifacts/artifacts.ts'
import { promptRecord } from './composing.ts'
import type { GivenPrompt } from './exit.ts'
import { createPermissions, type PermissionNeeds } from './permissions.ts'
import { createRecovery, type Recovery, type RecoveryNeeds } from './recovery.ts'
import type { Run } from './run.ts'
import { type ConfinementNeeds, createConfinement } from './sandbox/confinement.ts'
import { createStepGate } from './sandbox/step-gate.ts'
import type { IdleProcess, TurnControls } from './session.ts'
import type { SessionData } from './session-data.ts'
import { type Launcher, type ProcessNeeds, type SessionProcess, startSessionProcess } from './session-process.ts'

/** An agent answers an interrupt within a second or two. One that takes longer than this is ended. */
const STOP_DEADLINE_MS = 5000
/** Long enough for a daily schedule. An agent does not say when it has none left. */
const SCHEDULED_IDLE_MS = 25 * 60 * 60_000
const MAY_START: SessionEvent['type'][] = ['submitted', 'woken', 'resumed', 'switch-requested', 'prompt-expected']
/** After these, a process that is up may be given a prompt. */
const MAY_SEND: SessionEvent['type'][] = ['submitted', 'woken', 'resumed', 'turn-ended']

export interface TurnNeeds
  extends ProcessNeeds,
    PermissionNeeds,
    ConfinementNeeds,
    FactNeeds,
    RecoveryNeeds,
    ArtifactNeeds {
  catalog: Catalog
  settings: SettingsFile
  tracker: Tracker
  /** Those of `env` that hold the key with which Signalbox calls this agent's model. */
  secretVariables(agent: string, env: Environment): Promise<string[]>
}

/** Carries out what the state machine decides, for one conversation or command. */
export interface Turns extends TurnControls, Pick<Recovery, 'retry' | 'waitForReset'> {
  artifacts: Artifacts
  dispatch(event: SessionEvent): void
  /** The process, while it is up. */
  run(): Run | undefined
  idleProcess(): IdleProcess | undefined
  submit(text: string, images?: string[]): void
  wake(): void
  /** Ends the process, and has the next one begin with this prompt. Resolves when it is gone. */
  replaceProcess(prompt: Prompt | undefined): Promise<void>
  setMode(mode: Mode): void
  /** Adds a record to the log: in a run of its own, if no process is up. Resolves when the store has been given it. */
  note(record: ConsoleRecord): Promise<void>
  onEvent(listener: (event: DriverEvent) => void): () => void
  /** Resolves when the process tree is gone. */
  close(reason: ExitReason): Promise<void>
}

export function createTurns(data: SessionData, needs: TurnNeeds, launcher: Launcher): Turns {
  const { settings, tracker, forks, projects, paths } = needs
  const { id: session } = data.record()
  const logToRun = async (record: ConsoleRecord) => current?.run?.log.record(record)
  // A confined server can ask for a connection when the agent's process has long gone.
  const logDecision = (record: ConsoleRecord) => (current?.run ? logToRun(record) : note(record))
  const permissions = createPermissions(data, needs, { dispatch, log: logDecision, moved: () => moving })
  const confinement = createConfinement(data, needs, { ask: permissions.ask, log: note })
  const gate = createStepGate(confinement, {
    ask: permissions.ask,
    screen: permissions.screen,
    process: () => current,
    lastPrompt: () => lastPrompt,
    renewServers: () => artifacts.commands.renewServers(),
    dispatch,
    log: logToRun,
  })
  const artifacts: Artifacts = createArtifacts(data, needs, {
    confinement,
    refusalToWrite: (path) => current?.sandbox?.refusalToWrite(path),
    secretVariables: (env) => needs.secretVariables(data.record().agent, env),
    agent: () => current?.run?.adapter,
    ask: gate.ask,
    log: logToRun,
    checkpointed: () => delivery,
    tell: submit,
    emit: onDriverEvent,
    note,
  })
  const recovery = createRecovery(data, needs, dispatch)
  const events = createSignal<DriverEvent>()
  const stops = createSignal()
  let current: SessionProcess | undefined
  /** Set while a prompt waits for its checkpoint. */
  let undelivered: AbortController | undefined
  let lastPrompt = ''
  let delivery = Promise.resolve()
  /** The agent's next step waits for this, so that the new folder's checkpoint comes before any edit. */
  let moving = Promise.resolve()
  let deadline: { reason: ExitReason; timer: NodeJS.Timeout } | undefined

  function dispatch(event: SessionEvent): void {
    if (data.isDiscarded() && MAY_START.includes(event.type)) return
    if (MAY_SEND.includes(event.type)) current?.checkFolder()
    if (event.type === 'stop-requested' || event.type === 'close-requested') stops.emit()
    if (event.type === 'exiting' || event.type === 'exited' || event.type === 'failed') withdraw()
    const { state, effects } = transition(data.state(), event)
    data.setState(state)
    for (const effect of effects) perform(effect)
    setDeadline()
    recovery.follow()
  }

  function perform(effect: SessionEffect): void {
    switch (effect.type) {
      case 'spawn':
        // An agent at work must have a row in the sidebar, to say when it needs the user.
        if (data.record().archived) data.update({ archived: false })
        current = startSessionProcess(data, needs, launcher, {
          dispatch,
          emit: artifacts.onDriverEvent,
          finish: artifacts.finish,
          confinement,
          ...gate,
        })
        break
      case 'send':
        artifacts.beginTurn()
        confinement.beginTurn()
        lastPrompt = effect.prompt.text
        data.forgetPastLimit()
        if (!current?.run) break
        current.given = { prompt: effect.prompt, isFirst: current.given === undefined, isDelivered: false }
        delivery = deliver(current.run, current.given)
        break
      case 'interrupt':
        interrupt()
        break
      case 'close':
        withdraw()
        artifacts.stop()
        if (effect.reason !== 'idle') void artifacts.commands.close(false)
        current?.close(effect.reason)
        break
      case 'expire':
        permissions.expire(effect.id)
    }
  }

  async function deliver({ log, driver, adapter }: Run, given: GivenPrompt): Promise<void> {
    const { prompt } = given
    undelivered = new AbortController()
    const { signal } = undelivered
    const logged = log.record(promptRecord(prompt, prompt.id))
    const { text, warning } = await tracker
      .beforePrompt(data.record(), prompt, adapter.conversational, signal)
      .catch((error) => ({ text: prompt.text, warning: `No checkpoint was taken. ${messageOf(error)}` }))
    // Otherwise a kill could leave it in the stored queue, to be sent once more.
    await logged
    if (signal.aborted) return
    undelivered = undefined
    if (warning) void log.record({ type: 'notice', level: 'warning', text: warning })
    if (adapter.forks) void forks.beforePrompt(data.record(), prompt.id)
    given.isDelivered = true
    driver.prompt(text, prompt.images)
  }

  async function moveTo(named: string): Promise<void> {
    const from = data.record().folder
    const found = await findFolder(named, paths.home)
    if (!found.ok || found.value === from) return
    const folder = found.value
    const warning = await tracker.afterMove({ id: session, folder }, from).catch(messageOf)
    data.update({ folder, workspace: projects.workspaceAt(folder).folder })
    void logToRun({ type: 'notice', level: 'info', text: `The session goes on in ${folder}.` })
    if (warning) void logToRun({ type: 'notice', level: 'warning', text: warning })
  }

  function withdraw(): void {
    undelivered?.abort()
    undelivered = undefined
  }

  function interrupt(): void {
    artifacts.stop()
    const atWork = !undelivered && !artifacts.holdsTurn()
    if (atWork || data.state().background > 0) current?.run?.driver.interrupt()
    if (undelivered) {
      withdraw()
      void current?.run?.log.record({ type: 'withdrawn' })
      artifacts.onDriverEvent({ type: 'turn-ended', outcome: 'interrupted' })
    } else if (!atWork) return
    // A line agent has no interrupt, and a plain command is at work without the line too.
    if (current?.run?.adapter.conversational === false) dispatch({ type: 'close-requested', reason: 'stopped' })
  }

  async function note(record: ConsoleRecord): Promise<void> {
    // A log has one open run at most, and an import or a hand-off may be writing it.
    if (!current?.run) await data.whenReleased()
    if (current?.run) void current.run.log.record(record)
    else data.logAlone(record)
  }

  function reasonToEnd(): ExitReason | undefined {
    const state = data.state()
    if (state.process === 'up' && state.turn === 'stopping') return 'stopped'
    // A line agent cannot resume, so it would lose its conversation.
    return isIdle(state) && current?.run?.adapter.conversational !== false ? 'idle' : undefined
  }

  function idleProcess(): IdleProcess | undefined {
    if (!current || current.hasSchedule || reasonToEnd() !== 'idle') return undefined
    const { given, workingSince, sandbox } = current
    if (given && (data.record().nativeId === null || !workingSince)) return undefined
    return {
      workingSince: workingSince?.processClock,
      hasTemporaryFiles: async () => Boolean(workingSince && (await sandbox?.hasTemporaryFiles(workingSince.epochMs))),
    }
  }

  /** Ends a process that stays idle too long, or that ignores an interrupt. */
  function setDeadline(): void {
    const reason = reasonToEnd()
    if (reason === deadline?.reason) return
    clearTimeout(deadline?.timer)
    const idleMs = Math.max(settings.current().idleMinutes * 60_000, current?.hasSchedule ? SCHEDULED_IDLE_MS : 0)
    const wait = reason === 'stopped' ? STOP_DEADLINE_MS : idleMs
    deadline = reason && { reason, timer: setTimeout(dispatch, wait, { type: 'timed-out', reason }) }
  }

  function forgetFormerAgent(): void {
    const { takeover } = data.record()
    if (takeover?.former) data.update({ takeover: { ...takeover, former: undefined } })
  }

  function onDriverEvent(event: DriverEvent): void {
    events.emit(event)
    if (isFact(event)) {
      keepFact(data, needs, event)
      return
    }
    switch (event.type) {
      case 'moved':
        moving = moving.then(() => moveTo(event.folder))
        break
      case 'notice':
        void current?.run?.log.record(event)
        break
      case 'saying':
      case 'said':
      case 'structured':
        break
      case 'turn-ended':
        if (event.outcome === 'completed') forgetFormerAgent()
        // A turn that the agent began by itself is not that of the prompt which waits.
        if (!undelivered) dispatch(event)
        break
      case 'failed':
        // An agent that is being ended may call that a failure.
        if (!current?.closing) dispatch({ ...event, failure: recovery.withReset(event.failure) })
        break
      default:
        dispatch(event)
    }
  }

  function submit(text: string, images?: string[]): void {
    if (data.record().title === '') data.update({ title: titleFrom(text) })
    dispatch({ type: 'submitted', prompt: { id: randomUUID(), text, images } })
  }

  function setMode(mode: Mode): void {
    data.update({ mode })
    current?.run?.driver.setMode(mode)
    current?.checkTerms()
  }

  return {
    artifacts,
    dispatch,
    idleProcess,
    run: () => current?.run,
    onEvent: events.subscribe,
    onStop: stops.subscribe,
    refuse: permissions.refuse,
    hasProcess: () => data.state().process !== 'none',
    retry: recovery.retry,
    waitForReset: recovery.waitForReset,
    submit,
    note,
    setMode,
    wake: () => dispatch({ type: 'woken' }),
    stop: () => dispatch({ type: 'stop-requested' }),

    answer(id, reply) {
      const approval = data.state().approvals.find((open) => open.id === id)
      if (!approval) return fail('That request is no longer open.', 'not-found')
      if (approval.subject.kind === 'plan' && reply.verdict === 'allow') {
        const { mode } = data.record()
        setMode(reply.mode ?? (mode === 'plan' ? 'ask' : mode))
      }
      return permissions.answer(approval, reply)
    },

    async replaceProcess(prompt) {
      const ended = current?.ended
      dispatch({ type: 'switch-requested', prompt })
      await ended
    },

    async close(reason) {
      const { process, failure } = data.state()
      if (process !== 'none' || failure?.resumesAt !== undefined) dispatch({ type: 'close-requested', reason })
      await current?.ended
      await artifacts.commands.close(data.isDiscarded() || data.record().archived)
    },
  }
}
