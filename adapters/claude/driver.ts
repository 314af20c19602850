import { fail, ok, type Result } from '#core/result.ts'
import { startDeadline } from '../deadline.ts'
import type { Driver, DriverContext, RunOptions } from '../definition.ts'
import { elicit } from '../elicitation.ts'
import { createIncoming } from '../requests.ts'
import { structuredAnswer } from './agent.ts'
import { createContextGauge } from './context-gauge.ts'
import { createControl } from './control.ts'
import { SILENT } from './errors.ts'
import { createForkPoints } from './fork-point.ts'
import { shakeHands } from './handshake.ts'
import { claudeMode } from './launch.ts'
import { elicitationRequest, type Message, type ResultMessage, readMessage } from './messages.ts'
import { createPermissions } from './permissions.ts'
import { createRunnerEvents } from './runner.ts'
import { createStatus, offersIn } from './status.ts'
import { createTurnReader } from './turns.ts'
import { userLine } from './user-line.ts'

/** Most lines are deltas, which decide nothing and so are not even parsed. */
const DELTA_PREFIX = '{"type":"stream_event","event":{"type":"content_block_delta"'

/** Claude answers within seconds, once its start-up hooks have run. */
const HANDSHAKE_DEADLINE_MS = 120_000

export function createDriver(context: DriverContext, options: RunOptions): Driver {
  let link: 'greeting' | 'ready' | 'refused' | 'closed' = 'greeting'
  /** `sent` lasts from a prompt until Claude begins on it. */
  let turn: 'none' | 'sent' | 'running' = 'none'
  let heldPrompt: string | undefined
  let stopOnStart = false
  let hasSteered = false
  let sessionId: string | undefined
  let announcedId: string | undefined
  /** The ids of the model's answers since the last result. */
  const calls = new Set<string>()

  const control = createControl(write)
  const incoming = createIncoming(control.reply)
  const permissions = createPermissions(context, control, options)
  const turns = createTurnReader({ fresh: options.resume === undefined })
  const gaugeContext = createContextGauge((used, size) => context.emit({ type: 'context', used, size }))
  const reportStatus = createStatus(context.emit)
  const reportForkPoint = createForkPoints(context.emit)
  const runnerEvents = createRunnerEvents(context.emit)

  function write(line: string): void {
    if (link !== 'closed') context.write(line)
  }

  function greet(): void {
    link = 'greeting'
    const callOff = startDeadline(HANDSHAKE_DEADLINE_MS, () => {
      context.emit({ type: 'notice', level: 'error', text: SILENT.message })
      context.emit({ type: 'failed', failure: SILENT, fatal: true })
    })
    shakeHands(control, options, (result) => {
      callOff()
      if (link === 'closed') return
      link = result.ok ? 'ready' : 'refused'
      if (result.ok) {
        for (const event of offersIn(result.value)) context.emit(event)
        sendHeldPrompt()
        return
      }
      heldPrompt = undefined
      closeTurn()
      const { failure, isShown } = result.error
      if (!isShown) context.emit({ type: 'notice', level: 'error', text: failure.message })
      context.emit({ type: 'failed', failure, ...(!isShown && { fatal: true }) })
    })
  }

  /** No prompt goes out until the hook is known to be in place. */
  function sendHeldPrompt(): void {
    if (link !== 'ready' || heldPrompt === undefined) return
    write(heldPrompt)
    heldPrompt = undefined
    if (stopOnStart) control.request({ subtype: 'interrupt' })
  }

  function startTurn(): void {
    const unprompted = turn === 'none'
    turn = 'running'
    if (unprompted) context.emit({ type: 'turn-started' })
    // An interrupt spares a prompt that is still queued.
    if (stopOnStart) control.request({ subtype: 'interrupt' })
    stopOnStart = false
  }

  function closeTurn(): void {
    turn = 'none'
    stopOnStart = false
    runnerEvents.endTurn()
  }

  function endTurn(result: ResultMessage): void {
    const ending = turns.end(result)
    const wasOpen = turn !== 'none'
    closeTurn()
    for (const event of structuredAnswer(result)) context.emit(event)
    context.emit({ type: 'usage', usage: ending.usage, byModel: ending.byModel, calls: [...calls] })
    calls.clear()
    if (ending.outcome === 'failed') context.emit({ type: 'failed', failure: ending.failure })
    else if (wasOpen) context.emit({ type: 'turn-ended', outcome: ending.outcome })
  }

  /** Claude names its id before the conversation is on disk; by the time that it answers, it is. */
  function announceId(): void {
    if (sessionId === undefined || sessionId === announcedId) return
    announcedId = sessionId
    context.emit({ type: 'identified', nativeId: sessionId })
  }

  async function answerTo(request: { subtype?: string }, withdrawn: AbortSignal): Promise<Result<object>> {
    if (request.subtype === 'hook_callback') return ok(await permissions.screen(request))
    if (request.subtype === 'can_use_tool') return ok(await permissions.ask(request, withdrawn))
    if (request.subtype === 'elicitation') {
      const { mcp_server_name: server, message, url, requested_schema: schema } = elicitationRequest.parse(request)
      return ok(await elicit(context, { server, message, url, schema }, withdrawn))
    }
    return fail(`Signalbox does not support the request "${request.subtype}".`)
  }

  function handle(message: Message): void {
    switch (message.type) {
      case 'control_request':
        void incoming.serve(message.request_id, (withdrawn) => answerTo(message.request, withdrawn))
        break
      case 'control_cancel_request':
        incoming.withdraw(message.request_id)
        break
      case 'control_response':
        control.settle(message.response)
        break
      case 'system':
        if (message.subtype === 'init') {
          sessionId = message.session_id
          startTurn()
        } else if (message.subtype === 'background_tasks_changed') {
          context.emit({ type: 'background', count: message.tasks.length })
        }
        break
      case 'stream_event':
        announceId()
        break
      case 'assistant':
      case 'user':
        if (message.type === 'assistant' && message.message.id) calls.add(message.message.id)
        turns.note(message)
        runnerEvents.follow(message)
        break
      case 'result':
        announceId()
        endTurn(message)
        break
    }
  }

  function warnUnless(what: string): (reply: Result<unknown>) => void {
    return (reply) => {
      if (reply.ok || link === 'closed') return
      context.emit({ type: 'notice', level: 'warning', text: `Claude Code did not change its ${what}. ${reply.error}` })
    }
  }

  greet()

  return {
    receive(line) {
      if (link === 'closed' || line.startsWith(DELTA_PREFIX)) return
      const message = readMessage(line)
      gaugeContext(message)
      reportStatus(message)
      reportForkPoint(message)
      handle(message)
    },

    prompt(text, images) {
      if (turn === 'none') turn = 'sent'
      permissions.beginPrompt(text)
      heldPrompt = userLine(text, images)
      if (link === 'refused') greet()
      sendHeldPrompt()
    },

    /** Claude reads it after the step that it is on. If that was the last, it starts another turn. */
    steer(text, images) {
      if (turn !== 'running') return undefined
      hasSteered = true
      permissions.steer(text)
      write(userLine(text, images, crypto.randomUUID()))
      return Promise.resolve(ok())
    },

    stopTask: (id) =>
      new Promise((resolve) =>
        control.request({ subtype: 'stop_task', task_id: id }, (reply) =>
          resolve(reply.ok ? ok() : fail(`Claude Code did not stop it. ${reply.error}`)),
        ),
      ),

    /** Between turns, it stops background subagents. */
    interrupt() {
      stopOnStart = turn === 'sent'
      // A steered message that Claude has yet to read would start a turn right after the stop.
      if (link === 'ready') control.request({ subtype: 'interrupt', ...(hasSteered && { cancel_queued: true }) })
    },

    setMode(mode) {
      control.request({ subtype: 'set_permission_mode', mode: claudeMode(mode) }, warnUnless('mode'))
    },

    setModel(model) {
      control.request({ subtype: 'set_model', model }, warnUnless('model'))
    },

    setEffort(effort) {
      const settings = { effortLevel: effort ?? null }
      control.request({ subtype: 'apply_flag_settings', settings }, warnUnless('effort'))
    },

    dispose() {
      link = 'closed'
      incoming.withdrawAll()
      control.close()
    },
  }
}
