import { randomUUID } from 'node:crypto'
import { Readable, Writable } from 'node:stream'
import {
  agent,
  type ContentBlock,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type SessionConfigOption,
  type SessionUpdate,
} from '@agentclientprotocol/sdk'
import { parseJson } from '#core/json.ts'
import type { Failure } from '#core/session/failure.ts'
import { oneLine } from '#core/text.ts'
import { connect } from '../host/agents/builder/endpoint.ts'
import { conversationFile, SETUP_VARIABLE, setup as setupSchema } from '../host/agents/builder/setup.ts'
import { type Exchange, loadConversation } from './conversation.ts'
import type { Prompt } from './request.ts'
import { type Conversation, takeTurn } from './turn.ts'

// The builder agent: a program of its own that speaks the Agent Client Protocol on stdin and stdout. It only talks.
// Signalbox carries out the artifacts in what it says.

const INTERNAL_ERROR = -32603
const MODES = [
  { id: 'build', name: 'Build' },
  { id: 'plan', name: 'Plan' },
]

const setup = setupSchema.parse(parseJson(process.env[SETUP_VARIABLE] ?? ''))
// Git is started from here.
delete process.env[SETUP_VARIABLE]

const endpoint = connect(setup)
const sessions = new Map<string, Conversation & { turn?: AbortController }>()
let models: string[] = []

const refusal = ({ kind, message }: Failure) => new RequestError(INTERNAL_ERROR, message, { signalboxFailure: kind })

function sessionOf(id: string) {
  const session = sessions.get(id)
  if (!session) throw RequestError.sessionNotFound(id)
  return session
}

function optionsOf({ model }: Conversation): SessionConfigOption[] {
  const options = [...new Set([setup.model, ...models])].flatMap((name) => (name ? [{ value: name, name }] : []))
  return [{ id: 'model', name: 'Model', category: 'model', type: 'select', currentValue: model, options }]
}

async function open(id: string, folder: string, exchanges: Exchange[]) {
  // If the server is down, the first prompt says so.
  const listed = await endpoint.listModels()
  if (listed.ok) models = listed.value
  const file = conversationFile(setup.conversations, id)
  const session = { folder, file, exchanges, model: setup.model ?? '', planning: false }
  sessions.set(id, session)
  return { configOptions: optionsOf(session), modes: { currentModeId: 'build', availableModes: MODES } }
}

/** With no model chosen, a server that has only one leaves no doubt. */
async function onlyModel(): Promise<string> {
  const listed = await endpoint.listModels()
  if (!listed.ok) throw refusal(listed.error)
  const [first, ...others] = listed.value
  if (first && others.length === 0) return first
  const message = first
    ? `Choose a model, here or in Settings. ${setup.address} has ${oneLine(listed.value.join(', '), 300)}`
    : `${setup.address} has no models. Install or load one there.`
  throw refusal({ kind: 'other', message })
}

const promptOf = (blocks: ContentBlock[]): Prompt => ({
  text: blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''),
  images: blocks.flatMap((block) => (block.type === 'image' ? [`data:${block.mimeType};base64,${block.data}`] : [])),
})

const connection = agent({ name: 'signalbox-builder' })
  .onRequest('initialize', () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentCapabilities: { promptCapabilities: { image: true }, sessionCapabilities: { resume: {} } },
  }))

  .onRequest('session/new', async ({ params: { cwd } }) => {
    const sessionId = randomUUID()
    return { sessionId, ...(await open(sessionId, cwd, [])) }
  })

  .onRequest('session/resume', async ({ params: { cwd, sessionId } }) => {
    const exchanges = await loadConversation(conversationFile(setup.conversations, sessionId))
    if (!exchanges) throw RequestError.sessionNotFound(sessionId)
    return open(sessionId, cwd, exchanges)
  })

  .onRequest('session/set_mode', ({ params: { sessionId, modeId } }) => {
    sessionOf(sessionId).planning = modeId === 'plan'
  })

  .onRequest('session/set_config_option', ({ params: { sessionId, value } }) => {
    const session = sessionOf(sessionId)
    session.model = String(value)
    return { configOptions: optionsOf(session) }
  })

  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client, signal: closed }) => {
    const session = sessionOf(sessionId)
    session.turn = new AbortController()
    const signal = AbortSignal.any([session.turn.signal, closed])
    const show = (update: SessionUpdate) => client.notify('session/update', { sessionId, update })
    try {
      session.model ||= await onlyModel()
      const answered = await takeTurn(session, promptOf(prompt), { setup, endpoint, signal, show })
      if (!answered.ok) throw refusal(answered.error)
      return answered.value
    } catch (error) {
      if (!signal.aborted) throw error
      return { stopReason: 'cancelled' }
    }
  })

  .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.turn?.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>))

await connection.closed
