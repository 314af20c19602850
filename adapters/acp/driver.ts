import type { Failure } from '#core/session/failure.ts'
import { splitImage } from '#core/session/images.ts'
import type { Driver, DriverContext, DriverEvent, RunOptions } from '../definition.ts'
import { elicit } from '../elicitation.ts'
import { createRunningTools } from '../running-tools.ts'
import type { TurnEnding } from '../turn-ending.ts'
import { createCalls, isFinished, toolNameOf } from './calls.ts'
import { createChoices } from './choices.ts'
import { createAgentReader } from './dialects.ts'
import { type Opened, openSession } from './handshake.ts'
import { createLink } from './link.ts'
import { isConversation, readMessage, type ToolUpdate, type Update } from './messages.ts'
import { createPermissions, followUpPrompt } from './permissions.ts'
import type { Protections } from './protections.ts'
import { createMessageJoiner } from './said.ts'
import { createTurnReader, type FollowUp } from './turns.ts'

const FORGETFUL =
  'This agent cannot resume a conversation. Each time it starts, the context of any earlier messages is gone.'
const NO_IMAGES = 'This agent does not take images, so it got only the text. Save an image as a file, and name that.'

export function createDriver(context: DriverContext, options: RunOptions, protections?: Protections): Driver {
  let opening: Promise<void> | undefined
  let session: Opened | undefined
  /** `over` is aborted by a stop or by the end of the turn, and withdraws its requests. */
  let turn: { over: AbortController; sent: boolean } | undefined
  let replaying = false
  let identified = false
  let closed = false

  const turns = createTurnReader()
  const readAgent = createAgentReader()
  const calls = createCalls()
  const tools = createRunningTools(emit)
  const said = createMessageJoiner(
    (text) => emit({ type: 'said', text }),
    (delta) => {
      // Text may hold artifacts that get carried out, so it counts only while its prompt has not been stopped.
      if (turn?.sent && !turn.over.signal.aborted) emit({ type: 'saying', delta })
    },
  )
  const permissions = createPermissions(context, calls, options.folder, protections)
  const link = createLink({
    write,
    requestPermission: (params, withdrawn) => permissions.ask(params, duringTurn(withdrawn)),
    elicit: ({ message, url, requestedSchema: schema }, withdrawn) =>
      elicit(context, { server: undefined, message, url, schema }, duringTurn(withdrawn)),
  })
  const choices = createChoices(link, emit, options)

  function emit(event: DriverEvent): void {
    if (!closed) context.emit(event)
  }

  /** A stop, or the end of the turn, withdraws a request too. */
  function duringTurn(withdrawn: AbortSignal): AbortSignal {
    return AbortSignal.any([withdrawn, turn?.over.signal ?? AbortSignal.abort()])
  }

  function write(line: string): void {
    context.write(line)
    const message = readMessage(line)
    // Some agents go on replaying after their reply; nothing that they say before a prompt is new.
    if (message.type === 'request' && message.method === 'session/load') replaying = true
    if (message.type === 'request' && message.method === 'session/prompt') replaying = false
    conclude(turns.sent(message))
  }

  function refuse(failure: Failure | undefined): void {
    if (!failure) return
    emit({ type: 'notice', level: 'error', text: failure.message })
    emit({ type: 'failed', failure, fatal: true })
  }

  async function open(): Promise<void> {
    const opened = await openSession(link, options)
    if (!opened) return
    const refusal = protections?.refusal?.()
    if (refusal) return refuse(refusal)
    session = opened
    choices.adopt(opened)
    if (!opened.resumable) emit({ type: 'notice', level: options.resume ? 'warning' : 'info', text: FORGETFUL })
  }

  function send(sessionId: string, text: string, images: string[] = []): void {
    const taken = session?.takesImages ? images : []
    if (taken.length < images.length) emit({ type: 'notice', level: 'warning', text: NO_IMAGES })
    const pictures = taken.map((url) => ({ type: 'image' as const, ...splitImage(url) }))
    const prompt = text === '' && taken.length > 0 ? pictures : [{ type: 'text' as const, text }, ...pictures]
    // The turn reader takes the reply from its line at once, before any exit that follows it.
    void link.request('session/prompt', { sessionId, prompt })
  }

  async function begin(text: string, images?: string[]): Promise<void> {
    const own = { over: new AbortController(), sent: false }
    turn = own
    permissions.beginTurn()
    opening ??= open()
    await opening
    await choices.beforePrompt()
    if (turn !== own || !session) return
    own.sent = true
    if (own.over.signal.aborted) void link.cancel(session.id)
    else send(session.id, text, images)
  }

  function conclude(ending: TurnEnding | FollowUp | undefined): void {
    if (!ending) return
    said.finish()
    if (ending.outcome === 'follow-up') {
      if (session) send(session.id, followUpPrompt(ending.reasons))
      return
    }
    // A handshake that failed is tried again with the next prompt.
    if (!session) opening = undefined
    if (ending.outcome === 'completed') identify()
    const ended = turn
    turn = undefined
    ended?.over.abort()
    tools.endAll()
    emit({ type: 'usage', usage: ending.usage })
    if (ending.outcome === 'failed') emit({ type: 'failed', failure: ending.failure, ...(!session && { fatal: true }) })
    else emit({ type: 'turn-ended', outcome: ending.outcome })
  }

  /** Agents name a session before they store it; by the time that they answer, they have. */
  function identify(): void {
    if (identified || !session?.resumable) return
    identified = true
    emit({ type: 'identified', nativeId: session.id })
  }

  function followTool(update: ToolUpdate): void {
    const before = calls.find(update.toolCallId)
    const call = calls.merge(update)
    permissions.follow(call, !before || !isFinished(before))
    if (isFinished(call)) tools.end(call.id)
    else if (turn) tools.start(call.id, toolNameOf(call))
  }

  function follow(update: Update): void {
    if (isConversation(update)) {
      if (replaying) return
      // A thought may be no more than a notice that the first request is being tried again.
      if (turn?.sent && update.sessionUpdate !== 'agent_thought_chunk') identify()
      said.follow(update)
    }
    switch (update.sessionUpdate) {
      case 'tool_call':
      case 'tool_call_update':
        followTool(update)
        break
      case 'usage_update':
        if (turn?.sent) refuse(protections?.lateRefusal?.())
        // opencode reports an empty context after a turn that was stopped or failed.
        if (update.used > 0 && update.size > 0) emit({ type: 'context', used: update.used, size: update.size })
        break
      case 'available_commands_update':
        emit({ type: 'commands', commands: update.availableCommands })
        break
      case 'current_mode_update':
        choices.followMode(update.currentModeId)
        break
      case 'config_option_update':
        choices.followOptions(update.configOptions)
        break
    }
  }

  opening = open()

  return {
    receive(line) {
      if (closed) return
      const message = readAgent(line)
      if (message.type === 'update') follow(message.update)
      link.receive(message)
      conclude(turns.received(message))
    },

    async answerHook(line, withdrawn) {
      if (!protections?.answerHook) throw new Error('This agent has no hook.')
      const message = readMessage(line)
      if (message.type === 'notification') turns.received(message)
      return protections.answerHook(line, duringTurn(withdrawn), permissions.steps)
    },

    isReplay(line) {
      const message = replaying ? readMessage(line) : undefined
      return message?.type === 'update' && isConversation(message.update)
    },

    prompt: (text, images) => void begin(text, images),

    interrupt() {
      if (!turn || turn.over.signal.aborted) return
      if (turn.sent && session) void link.cancel(session.id)
      turn.over.abort()
    },

    setMode: choices.setMode,
    setModel: choices.setModel,

    dispose() {
      closed = true
      turn?.over.abort()
      link.close()
    },
  }
}
