import { randomUUID } from 'node:crypto'
import type { DriverEvent } from '#adapters/definition.ts'
import type { UserReply } from '#core/contract/contract.ts'
import { type ConsoleRecord, consoleLine, type ExitReason } from '#core/log.ts'
import type { Mode } from '#core/policy/request.ts'
import { fail, messageOf, type Result } from '#core/result.ts'
import { continuationOf } from '#core/session/failure.ts'
import { isIdle, restingState, type SessionEffect, type SessionEvent, transition } from '#core/session/machine.ts'
import { addUsage, type Prompt, type SessionRecord, type SessionView } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import { oneLine } from '#core/text.ts'
import { plainText } from '#core/transcript/plain-text.ts'
import { findFolder } from '../../system/files/folder.ts'
import { createArtifacts } from './artifacts/artifacts.ts'
import { createComposing, promptRecord } from './composing.ts'
import { beginLifetime, type Extras, type Lifetime } from './lifetime.ts'
import { createPermissions } from './permissions.ts'
import type { Run } from './run.ts'
import { createSessionData, type SessionServices } from './session-data.ts'

export type { SessionServices }

/** An agent answers an interrupt within a second or two. One that takes longer than this is ended. */
const STOP_DEADLINE_MS = 5000
/** More than the sidebar or the window's title bar shows. */
export const TITLE_CHARS = 100

export type Session = ReturnType<typeof createSession>

/** Carries out what the state machine decides, for one session. */
export function createSession(stored: SessionRecord, services: SessionServices, announce: (view: SessionView) => void) {
  const { store, catalog, models, settings } = services
  const data = createSessionData(stored, restingState(stored.queue, stored.failure), services, announce)
  const logToRun = async (record: ConsoleRecord) => life?.run?.log.record(record)
  const permissions = createPermissions(data, services, { dispatch, log: logToRun, moved: () => moving })
  const artifacts = createArtifacts(data, services.shells, {
    secretVariables: (env) => services.secretVariables(stored.agent, env),
    agent: () => life?.run?.adapter,
    ask: permissions.ask,
    log: logToRun,
    checkpointed: () => delivery,
    tell: submit,
    emit: hear,
    note,
  })
  const events = createSignal<DriverEvent>()
  const stops = createSignal()
  let life: Lifetime | undefined
  let extras: Extras = {}
  /** Set while a prompt waits for its checkpoint. */
  let undelivered: AbortController | undefined
  let delivery = Promise.resolve()
  /** The agent's next step waits for this, so that the new folder's checkpoint comes before any edit. */
  let moving = Promise.resolve()
  let deadline: { reason: ExitReason; timer: NodeJS.Timeout } | undefined

  function dispatch(event: SessionEvent): void {
    if (data.isDiscarded() && (event.type === 'submitted' || event.type === 'woken')) return
    if (event.type === 'stop-requested' || event.type === 'close-requested') stops.emit()
    if (event.type === 'exited' || event.type === 'failed') withdraw()
    const { state, effects } = transition(data.state(), event)
    data.setState(state)
    for (const effect of effects) perform(effect)
    setDeadline()
  }

  function perform(effect: SessionEffect): void {
    switch (effect.type) {
      case 'spawn':
        // An agent at work must have a row in the sidebar, to say when it needs the user.
        if (data.record().archived) data.update({ archived: false })
        life = beginLifetime(data, services, extras, {
          dispatch,
          emit: artifacts.hear,
          finish: artifacts.finish,
          screen: permissions.screen,
          ask: permissions.ask,
        })
        break
      case 'send':
        artifacts.beginTurn()
        if (life?.run) delivery = deliver(life.run, effect.prompt)
        break
      case 'interrupt':
        interrupt()
        break
      case 'close':
        withdraw()
        artifacts.stop()
        if (effect.reason !== 'idle') void artifacts.commands.close()
        life?.close(effect.reason)
        break
      case 'expire':
        permissions.expire(effect.id)
    }
  }

  async function deliver({ log, driver, adapter }: Run, prompt: Prompt): Promise<void> {
    undelivered = new AbortController()
    const { signal } = undelivered
    void log.record(promptRecord(prompt, prompt.id))
    const { text, warning } = await services.tracker
      .beforePrompt(data.record(), prompt, adapter.conversational, signal)
      .catch((error) => ({ text: prompt.text, warning: `No checkpoint was taken. ${messageOf(error)}` }))
    if (signal.aborted) return
    undelivered = undefined
    if (warning) void log.record({ type: 'notice', level: 'warning', text: warning })
    if (adapter.forks) void services.forks.beforePrompt(data.record(), prompt.id)
    driver.prompt(text, prompt.images)
  }

  async function moveTo(named: string): Promise<void> {
    const from = data.record().folder
    const found = await findFolder(named, services.paths.home)
    if (!found.ok || found.value === from) return
    const folder = found.value
    const warning = await services.tracker.afterMove({ id: stored.id, folder }, from).catch(messageOf)
    data.update({ folder, workspace: services.projects.workspaceAt(folder).folder })
    services.shells.forgetUnlessLive(stored.id)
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
    if (atWork || data.state().background > 0) life?.run?.driver.interrupt()
    if (!undelivered) return
    withdraw()
    void life?.run?.log.record({ type: 'withdrawn' })
    artifacts.hear({ type: 'turn-ended', outcome: 'interrupted' })
    // A plain command is at work without the line too, and has no interrupt.
    if (life?.run?.adapter.conversational === false) dispatch({ type: 'close-requested', reason: 'stopped' })
  }

  /** Adds a record to the log: in a run of its own, if no process is up. Resolves when the store has been given it. */
  async function note(record: ConsoleRecord): Promise<void> {
    if (!life?.run && extras.after) await extras.after
    if (life?.run) return void life.run.log.record(record)
    const [session, ts] = [stored.id, Date.now()]
    data.write(
      { op: 'begin-run', session, format: plainText.id },
      { op: 'append', session, lines: [consoleLine(record, ts)] },
      { op: 'end-run', session, exit: { type: 'exit', reason: 'idle' }, ts },
    )
  }

  /** A process that is idle, or deaf to an interrupt, is on a clock. */
  function setDeadline(): void {
    const state = data.state()
    const reason = state.process === 'up' && state.turn === 'stopping' ? 'stopped' : isIdle(state) ? 'idle' : undefined
    if (reason === deadline?.reason) return
    clearTimeout(deadline?.timer)
    const wait = reason === 'stopped' ? STOP_DEADLINE_MS : settings.current().idleMinutes * 60_000
    deadline = reason && { reason, timer: setTimeout(dispatch, wait, { type: 'timed-out', reason }) }
  }

  function hear(event: DriverEvent): void {
    events.emit(event)
    const { usage, nativeId } = data.record()
    switch (event.type) {
      case 'identified':
        if (event.nativeId !== nativeId) data.update({ nativeId: event.nativeId })
        break
      case 'reached':
        void services.forks.reach(stored.id, event.nativeId, event.at)
        break
      case 'models':
        models.remember(stored.agent, event.models)
        break
      case 'cleared':
        data.update({ nativeId: null, usage: { ...usage, context: undefined } })
        break
      case 'commands':
        data.write({
          op: 'slash-commands',
          agent: stored.agent,
          folder: data.record().folder,
          commands: event.commands,
        })
        break
      case 'live':
        data.setLive(event.facts)
        break
      case 'usage':
        data.update({ usage: addUsage(usage, event.usage) })
        break
      case 'context':
        data.update({ usage: { ...usage, context: { used: event.used, size: event.size } } })
        break
      case 'moved':
        moving = moving.then(() => moveTo(event.folder))
        break
      case 'planning':
        data.update({ mode: 'plan' })
        break
      case 'tool-started':
      case 'tool-ended':
        data.setActivity(event.type === 'tool-started' ? event.tool : undefined)
        break
      case 'notice':
        void life?.run?.log.record(event)
        break
      case 'saying':
      case 'said':
      case 'structured':
        break
      case 'turn-ended':
        // A turn that the agent began by itself is not that of the prompt which waits.
        if (!undelivered) dispatch(event)
        break
      case 'failed':
        // An agent that is being ended may call that a failure.
        if (!life?.closing) dispatch(event)
        break
      default:
        dispatch(event)
    }
  }

  function submit(text: string, images?: string[]): void {
    if (data.record().title === '') data.update({ title: oneLine(text, TITLE_CHARS) })
    dispatch({ type: 'submitted', prompt: { id: randomUUID(), text, images } })
  }

  function setMode(mode: Mode): void {
    data.update({ mode })
    life?.run?.driver.setMode(mode)
  }

  return {
    ...createComposing(data, () => life?.run, dispatch),
    artifacts,
    view: data.view,
    /** As it is stored. The view has only the start of each queued message. */
    record: (): SessionRecord => ({ ...data.record(), queue: data.state().queue }),
    update: data.update,
    publish: data.publish,
    /** From now on, work that is still under way, such as a rewind, can neither start the session nor store to it. */
    discard: data.discard,
    onEvent: events.subscribe,
    /** Someone asked for the work to end. */
    onStop: stops.subscribe,
    refuse: permissions.refuse,
    hasProcess: () => data.state().process !== 'none',
    submit,
    note,
    setMode,
    wake: () => dispatch({ type: 'woken' }),
    stop: () => dispatch({ type: 'stop-requested' }),

    setExtras(next: Extras): void {
      extras = next
    },

    answer(id: string, reply: UserReply): Result<void> {
      const approval = data.state().approvals.find((open) => open.id === id)
      if (!approval) return fail('That request is no longer open.', 'not-found')
      if (approval.subject.kind === 'plan' && reply.verdict === 'allow') {
        const { mode } = data.record()
        setMode(reply.mode ?? (mode === 'plan' ? 'ask' : mode))
      }
      return permissions.answer(approval, reply)
    },

    /** Tries again what failed: the start, or the last prompt. A lost conversation goes on as a fresh one. */
    async retry(): Promise<void> {
      const { failure } = data.state()
      const resend = failure?.unanswered && catalog.adapterOf(stored.agent)?.conversational
      const prompt = resend ? await store.read('lastPrompt', stored.id) : undefined
      if (data.state().failure !== failure) return
      if (failure?.kind === 'context-lost') data.update({ nativeId: null })
      if (!prompt?.ok || prompt.value === undefined) return dispatch({ type: 'woken' })
      const { text, images } = prompt.value
      submit(failure?.kind === 'interrupted' ? continuationOf(text) : text, images)
    },

    /** Ends the agent's process as idling would, so that the servers of its artifacts stay up. */
    rest: () => dispatch({ type: 'close-requested', reason: 'idle' }),

    /** Resolves when the process tree is gone. */
    async close(reason: ExitReason): Promise<void> {
      if (data.state().process !== 'none') dispatch({ type: 'close-requested', reason })
      await life?.ended
      await artifacts.commands.close()
    },
  }
}
