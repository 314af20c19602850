import { randomUUID } from 'node:crypto'
import { Readable, Writable } from 'node:stream'
import {
  agent,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type SessionConfigOption,
  type SessionUpdate,
} from '@agentclientprotocol/sdk'
import { DEMO_MODELS } from '#core/demo.ts'
import { adviceFor } from './advice.ts'
import { createHistory, type History, loadHistory } from './history.ts'
import { perform } from './perform.ts'
import { openingFor } from './script.ts'
import type { Stage } from './stage.ts'

// The demo agent: a program of its own that speaks the Agent Client Protocol on stdin and stdout.

interface Session {
  folder: string
  history: History
  model?: string
  turn?: AbortController
}

const sessions = new Map<string, Session>()

const DEFAULT_MODEL = 'careful'

function optionsWith(currentValue = DEFAULT_MODEL): { configOptions: SessionConfigOption[] } {
  const options = DEMO_MODELS.map(({ id, name }) => ({ value: id, name }))
  return { configOptions: [{ id: 'model', name: 'Model', category: 'model', type: 'select', currentValue, options }] }
}

const connection = agent({ name: 'signalbox-demo' })
  .onRequest('initialize', () => ({ protocolVersion: PROTOCOL_VERSION, agentCapabilities: { loadSession: true } }))

  .onRequest('session/new', ({ params: { cwd } }) => {
    const sessionId = randomUUID()
    sessions.set(sessionId, { folder: cwd, history: createHistory(cwd, sessionId) })
    return { sessionId, ...optionsWith() }
  })

  .onRequest('session/load', async ({ params: { cwd, sessionId }, client }) => {
    const history = loadHistory(cwd, sessionId)
    if (!history) throw RequestError.sessionNotFound(sessionId)
    sessions.set(sessionId, { folder: cwd, history })
    for (const update of history.updates) await client.notify('session/update', { sessionId, update })
    return optionsWith()
  })

  .onRequest('session/set_config_option', ({ params: { sessionId, value } }) => {
    const session = sessions.get(sessionId)
    if (!session) throw RequestError.sessionNotFound(sessionId)
    const model = DEMO_MODELS.find(({ id }) => id === value)
    if (!model) throw RequestError.invalidParams(undefined, `The demo has no model “${value}”.`)
    session.model = model.id
    return optionsWith(model.id)
  })

  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client, signal: closed }) => {
    const session = sessions.get(sessionId)
    if (!session) throw RequestError.sessionNotFound(sessionId)
    const { folder, history } = session
    session.turn = new AbortController()
    const signal = AbortSignal.any([session.turn.signal, closed])

    const stage: Stage = {
      folder,
      signal,
      async show(update: SessionUpdate) {
        history.add(update)
        await client.notify('session/update', { sessionId, update })
      },
      async ask(toolCallId) {
        const { outcome } = await client.request('session/request_permission', {
          sessionId,
          toolCall: { toolCallId },
          options: [
            { optionId: 'allow', kind: 'allow_once', name: 'Allow' },
            { optionId: 'deny', kind: 'reject_once', name: 'Deny' },
          ],
        })
        if (outcome.outcome === 'cancelled') session.turn?.abort()
        signal.throwIfAborted()
        return outcome.outcome === 'selected' && outcome.optionId === 'allow'
      },
    }

    const text = prompt.map((block) => (block.type === 'text' ? block.text : '')).join('')
    const advice = adviceFor(text)
    if (advice !== undefined) {
      // Past the history, since a read-only call leaves no file in the user's repository.
      const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: advice } } as const
      await client.notify('session/update', { sessionId, update })
      return { stopReason: 'end_turn' }
    }
    const opening = openingFor(text, history.updates.length === 0, session.model ?? DEFAULT_MODEL)
    history.add({ sessionUpdate: 'user_message_chunk', content: { type: 'text', text } })
    try {
      await perform(opening, stage)
    } catch (error) {
      if (!signal.aborted) throw error
    }
    return { stopReason: signal.aborted ? 'cancelled' : 'end_turn' }
  })

  .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.turn?.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))

await connection.closed
