import { randomUUID } from 'node:crypto'
import type { Adapter, DriverEvent } from '#adapters/adapter.ts'
import type { UserReply } from '#core/ipc/contract.ts'
import type { ExitReason } from '#core/log.ts'
import type { Mode } from '#core/policy/request.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { type Failure, failedToStart } from '#core/session/failure.ts'
import { isIdle, restingState, type SessionEffect, type SessionEvent, transition } from '#core/session/machine.ts'
import { addUsage, type SessionRecord, type SessionView } from '#core/session/session.ts'
import { oneLine } from '#core/text.ts'
import type { Catalog } from '../agents/catalog.ts'
import type { Models } from '../agents/models.ts'
import type { Bundle } from '../bundle.ts'
import { findFolder } from '../files/folder.ts'
import type { Paths } from '../paths.ts'
import type { SettingsFile } from '../settings/settings-file.ts'
import type { Store } from '../store/store.ts'
import { explainExit } from './exit.ts'
import { createPermissions } from './permissions.ts'
import { type Run, startRun } from './run.ts'
import { createSessionData } from './session-data.ts'

/** An agent answers an interrupt within a second or two. One that takes longer than this is ended. */
const STOP_DEADLINE_MS = 5000
export const TITLE_CHARS = 100

export interface SessionServices {
  store: Store
  catalog: Catalog
  models: Models
  settings: SettingsFile
  paths: Paths
  bundle: Bundle
}

export type Session = ReturnType<typeof createSession>

/** Carries out what the state machine decides, for one session. */
export function createSession(stored: SessionRecord, services: SessionServices, announce: (view: SessionView) => void) {
  const { store, catalog, models, settings, bundle } = services
  const { home } = services.paths
  const data = createSessionData(stored, restingState(stored.queue, stored.failure), store, announce)
  const permissions = createPermissions({
    place: { folder: stored.folder, home, grants: [] },
    mode: () => data.record().mode,
    dispatch,
    log: async (decision) => run?.log.record({ type: 'decision', decision }),
  })
  let run: Run | undefined
  let life = Promise.resolve()
  let closing: ExitReason | undefined
  let abandonStart = () => {}
  let deadline: { reason: ExitReason; timer: NodeJS.Timeout } | undefined

  function dispatch(event: SessionEvent): void {
    const { state, effects } = transition(data.state(), event)
    data.setState(state)
    for (const effect of effects) perform(effect)
    setDeadline()
  }

  function perform(effect: SessionEffect): void {
    switch (effect.type) {
      case 'spawn':
        life = live()
        break
      case 'send':
        void run?.log.record({ type: 'prompt', text: effect.prompt.text })
        run?.driver.prompt(effect.prompt.text)
        break
      case 'interrupt':
        run?.driver.interrupt()
        break
      case 'close':
        closing = effect.reason
        abandonStart()
        run?.stop()
        break
      case 'expire':
        permissions.expire(effect.id)
    }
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
    const { usage, nativeId } = data.record()
    switch (event.type) {
      case 'identified':
        if (event.nativeId !== nativeId) data.update({ nativeId: event.nativeId })
        break
      case 'models':
        models.remember(stored.agent, event.models)
        break
      case 'usage':
        data.update({ usage: addUsage(usage, event.usage) })
        break
      case 'context':
        data.update({ usage: { ...usage, context: { used: event.used, size: event.size } } })
        break
      case 'planning':
        data.update({ mode: 'plan' })
        break
      case 'tool-started':
      case 'tool-ended':
        data.setActivity(event.type === 'tool-started' ? event.tool : undefined)
        break
      case 'notice':
        void run?.log.record(event)
        break
      case 'said':
      case 'structured':
        break
      case 'failed':
        // An agent that is being ended may call that a failure.
        if (!closing) dispatch(event)
        break
      default:
        dispatch(event)
    }
  }

  async function start(): Promise<Result<{ run: Run; adapter: Adapter }, Failure | undefined>> {
    // A slow login shell must not hold up a stop or a quit.
    const abandoned = new Promise<Result<never, undefined>>((resolve) => {
      abandonStart = () => resolve(fail(undefined))
    })
    const agent = await Promise.race([catalog.locate(stored.agent, stored.folder), abandoned])
    if (!agent.ok) return agent
    const folder = await findFolder(stored.folder, home)
    if (!folder.ok) return fail({ kind: 'no-folder', message: `This session’s folder, ${stored.folder}, is gone.` })
    const { mode, model, nativeId } = data.record()
    const started = await startRun({
      session: stored.id,
      agent: agent.value,
      options: { folder: stored.folder, mode, model: model ?? undefined, resume: nativeId ?? undefined },
      store,
      relayScript: bundle.script('relay'),
      host: { emit: hear, screen: permissions.screen, ask: permissions.ask },
    })
    if (!started.ok) return started
    // The user may have chosen again while the process started.
    if (data.record().mode !== mode) started.value.driver.setMode(data.record().mode)
    if (data.record().model !== model) started.value.driver.setModel(data.record().model ?? undefined)
    return ok({ run: started.value, adapter: agent.value.adapter })
  }

  /** One process, from its start to its end. */
  async function live(): Promise<void> {
    closing = undefined
    const started = await start().catch((error) => fail<Failure>({ kind: 'no-start', message: messageOf(error) }))
    if (!started.ok) return dispatch({ type: 'exited', failure: started.error })
    const { run: current, adapter } = started.value
    run = current
    if (!adapter.conversational && data.record().title === '') data.update({ title: adapter.name })
    if (closing) current.stop()
    dispatch({ type: 'spawned' })

    const { code, lastWords } = await current.exited
    const { turn, failure } = data.state()
    const message = closing || failure ? undefined : explainExit(adapter, code, lastWords, turn !== 'none')
    const reason = closing ?? 'exited'
    // Open approvals expire here, and their decisions belong in this run's log.
    dispatch({ type: 'exited', failure: message === undefined ? undefined : { kind: 'other', message } })
    current.log.end({ type: 'exit', reason, code, failure: message })
    run = undefined
  }

  function submit(text: string): void {
    if (data.record().title === '') data.update({ title: oneLine(text, TITLE_CHARS) })
    dispatch({ type: 'submitted', prompt: { id: randomUUID(), text } })
  }

  function setMode(mode: Mode): void {
    data.update({ mode })
    run?.driver.setMode(mode)
  }

  return {
    view: data.view,
    update: data.update,
    submit,
    setMode,
    wake: () => dispatch({ type: 'woken' }),
    stop: () => dispatch({ type: 'stop-requested' }),

    setModel(model: string | null): void {
      data.update({ model })
      run?.driver.setModel(model ?? undefined)
    },

    unqueue(id: string): Result<string> {
      const prompt = data.state().queue.find((queued) => queued.id === id)
      dispatch({ type: 'unqueued', id })
      return prompt ? ok(prompt.text) : fail('That message has already been sent.')
    },

    answer(id: string, reply: UserReply): Result<void> {
      const approval = data.state().approvals.find((open) => open.id === id)
      if (!approval) return fail('That request is no longer open.')
      if (approval.subject.kind === 'plan' && reply.verdict === 'allow') {
        const { mode } = data.record()
        setMode(reply.mode ?? (mode === 'plan' ? 'ask' : mode))
      }
      permissions.answer(id, reply)
      return ok()
    },

    /** Tries again what failed: the start, or the last prompt. A lost conversation goes on as a fresh one. */
    async retry(): Promise<void> {
      const { failure } = data.state()
      const resend = failure && !failedToStart(failure) && catalog.adapterOf(stored.agent)?.conversational
      const prompt = resend ? await store.read('lastPrompt', stored.id) : undefined
      if (data.state().failure !== failure) return
      if (failure?.kind === 'context-lost') data.update({ nativeId: null })
      if (prompt?.ok && prompt.value !== undefined) submit(prompt.value)
      else dispatch({ type: 'woken' })
    },

    /** Resolves when the process tree is gone. */
    async close(reason: ExitReason): Promise<void> {
      if (data.state().process !== 'none') dispatch({ type: 'close-requested', reason })
      await life
    },
  }
}
