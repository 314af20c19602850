// An adapter for the pi coding agent (npm: @mariozechner/pi-coding-agent), through its RPC mode.
import { fileURLToPath } from 'node:url'
import { ALLOW, GATE } from './gate.mjs'
import { actionOf, subjectOf } from './tools.mjs'

/** @import { StartAdapter } from 'signalbox/addon' */
/** @typedef {ReturnType<typeof JSON.parse>} Json */

const NO_TURN = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: 0, interrupted: false, error: '' }

/** @type {(result: { content?: { text?: string }[] }) => string} */
const textOf = (result) => (result?.content ?? []).map((part) => part.text ?? '').join('')

/** @type {(model: { provider: string, id: string }) => string} */
const nameOf = ({ provider, id }) => `${provider}/${id}`

/** @param {string} address */
function imageOf(address) {
  const [, mimeType, data] = /^data:(.+?);base64,(.*)$/.exec(address) ?? []
  return { type: 'image', mimeType, data }
}

/** @type {StartAdapter} */
export default async function start(session) {
  const { folder, resume } = session
  /** @type {Map<string, (response: Json) => void>} */
  const waiting = new Map()
  let nextId = 0
  /** @type {typeof NO_TURN | undefined} */
  let turn
  let isReady = false
  /** Pi will go on by itself after an error. */
  let isRetrying = false
  let switching = Promise.resolve()

  const pi = session.spawn({
    // An extension that pi finds by itself could change a call after the gate has passed it.
    args: [
      ...['--mode', 'rpc', '--no-extensions', '--extension', fileURLToPath(new URL('gate.mjs', import.meta.url))],
      ...(resume ? ['--session', resume] : []),
      ...(session.model ? ['--model', session.model] : []),
    ],
    onLine: (line) => line.startsWith('{') && receive(JSON.parse(line)),
    onExit(code) {
      if (isReady || !resume) process.exit(code)
      const errors = ['Pi could not open this conversation again. The raw log has its reason.']
      session.show({ kind: 'result', isError: true, subtype: 'context-lost', errors })
    },
  })

  /** @type {(type: string, fields?: object) => Promise<Json>} */
  function call(type, fields) {
    const id = String(nextId++)
    pi.write(JSON.stringify({ id, type, ...fields }))
    return new Promise((resolve) => waiting.set(id, resolve))
  }

  function endTurn() {
    if (!turn) return
    const { error, ...figures } = turn
    const subtype = /\b401\b|API key/i.test(error) ? 'signed-out' : undefined
    turn = undefined
    session.show({ kind: 'result', ...figures, isError: error !== '', errors: error ? [error] : [], subtype })
  }

  /** Pi announces a retry only after it has announced the end, so this asks once more before it believes that. */
  async function endTurnIfAtRest() {
    const { data } = await call('get_state')
    if (data.isStreaming || isRetrying) return
    // Pi stores a conversation from its first answer on.
    if (data.messageCount > 1) session.report({ type: 'identified', nativeId: data.sessionId })
    endTurn()
  }

  /** @param {Json} message */
  function count({ usage, stopReason, errorMessage }) {
    if (!turn) return
    turn.inputTokens += usage.input + usage.cacheWrite
    turn.outputTokens += usage.output
    turn.cachedTokens += usage.cacheRead
    turn.costUsd += usage.cost.total
    turn.error = stopReason === 'error' ? errorMessage : ''
  }

  /** @param {Json} dialog */
  async function answer({ id, title, placeholder }) {
    if (title !== GATE) return pi.write(JSON.stringify({ type: 'extension_ui_response', id, cancelled: true }))
    const { toolCallId, toolName, input } = JSON.parse(placeholder)
    const reply = await session.ask({ tool: toolName, toolCallId, subject: subjectOf(folder, toolName, input) })
    const refusal = reply.verdict === 'deny' ? reply.reason : 'The turn was stopped.'
    pi.write(JSON.stringify({ type: 'extension_ui_response', id, value: reply.verdict === 'allow' ? ALLOW : refusal }))
  }

  /** @param {Json} event */
  function receive(event) {
    const { toolCallId: toolUseId, toolName: name, args: input } = event
    switch (event.type) {
      case 'response':
        waiting.get(event.id)?.(event)
        return waiting.delete(event.id)
      case 'extension_ui_request':
        return answer(event)
      case 'message_update': {
        const { type, delta: text } = event.assistantMessageEvent
        if (type === 'text_delta') session.show({ kind: 'assistant', text, delta: true })
        if (type === 'thinking_delta') session.show({ kind: 'thinking', text, delta: true })
        return
      }
      case 'message_end':
        return event.message.role === 'assistant' && count(event.message)
      case 'tool_execution_start':
        return session.show({ kind: 'tool_call', toolUseId, name, input, action: actionOf(folder, name, input) })
      case 'tool_execution_update':
        return session.show({ kind: 'tool_progress', toolUseId, text: textOf(event.partialResult) })
      case 'tool_execution_end':
        return session.show({ kind: 'tool_result', toolUseId, content: textOf(event.result), isError: event.isError })
      case 'agent_start':
        isRetrying = false
        return
      case 'auto_retry_start':
        isRetrying = true
        return session.show({ kind: 'system', level: 'warning', text: `Trying again: ${event.errorMessage}` })
      case 'compaction_start':
        isRetrying = event.reason === 'overflow'
        return
      case 'compaction_end':
      case 'auto_retry_end':
        if (!isRetrying || event.willRetry) return
        isRetrying = false
        return endTurnIfAtRest()
      case 'agent_end':
        return endTurnIfAtRest()
    }
  }

  const [listed, offered, state] = await Promise.all(
    ['get_commands', 'get_available_models', 'get_state'].map((type) => call(type)),
  )
  /** @type {{ name: string, description?: string }[]} */
  const commands = listed.data.commands
  if (!commands.some(({ name }) => name === GATE)) throw new Error('Pi did not load gate.mjs, so it would never ask.')
  isReady = true
  /** @type {{ provider: string, id: string, name: string }[]} */
  const models = offered.data.models
  const firstModel = state.data.model ? nameOf(state.data.model) : ''
  session.report({ type: 'commands', commands: commands.filter(({ name }) => name !== GATE) })
  session.report({ type: 'models', models: models.map((model) => ({ id: nameOf(model), name: model.name })) })
  if (firstModel) session.report({ type: 'model-in-use', model: firstModel })

  return {
    async prompt(message, images) {
      const own = { ...NO_TURN }
      turn = own
      await switching
      const { success, error } = await call('prompt', { message, images: images.map(imageOf) })
      own.error = success ? own.error : error
      if (!success) endTurn()
      // An extension's command is done without a turn of pi's.
      else if (message.startsWith('/')) await endTurnIfAtRest()
    },

    async interrupt() {
      if (turn) turn.interrupted = true
      await call('abort')
    },

    setModel(chosen = firstModel) {
      const [provider, ...rest] = chosen.split('/')
      switching = call('set_model', { provider, modelId: rest.join('/') }).then(({ success, error }) => {
        if (!success) session.show({ kind: 'system', level: 'warning', text: error })
      })
    },
  }
}
