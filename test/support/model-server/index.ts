import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { anthropic } from './anthropic.ts'
import { chat } from './chat.ts'
import { gemini } from './gemini.ts'
import { responses } from './responses.ts'
import { DEFAULT_USAGE, locate, type ModelRequest, type Reply, replyTo, type Scripts } from './script.ts'
import type { WireEvent, WireFormat } from './wire.ts'

export { createGate, type Scripts } from './script.ts'

const FORMATS: WireFormat[] = [anthropic, responses, gemini, chat]

export interface ModelServer {
  url: string
  /** Every model call so far, retries included. */
  requests: ModelRequest[]
  /** Rejects with the first error that a step threw, so that an `expect` inside one fails its test. */
  close(): Promise<void>
}

/** A model that follows scripts, for the real agent CLIs to talk to. `[[name]]` in a prompt chooses the script. */
export async function startModelServer(scripts: Scripts): Promise<ModelServer> {
  const requests: ModelRequest[] = []
  const thrown: unknown[] = []

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (incoming.url ?? '').split('?')
    const raw = await text(incoming)
    const format = FORMATS.find((candidate) => candidate.handles(path))
    if (!format) {
      const stub = FORMATS.map((candidate) => candidate.stubs?.[path]).find(Boolean)
      return sendJson(response, stub ? 200 : 404, stub ?? { error: `Nothing is served at ${path}.` })
    }

    const call = format.read(JSON.parse(raw), path)
    const request: ModelRequest = {
      model: call.model,
      tools: call.tools,
      raw,
      headers: incoming.headers,
      ...locate(call.turns),
    }
    requests.push(request)
    const reply: Reply = await replyTo(request, scripts).catch((error) => {
      thrown.push(error)
      return { error: { status: 400, message: `The script threw: ${error}` } }
    })

    for (const [name, value] of Object.entries(reply.headers ?? {})) response.setHeader(name, value)
    if (reply.error) {
      const { status, message = `Scripted error ${status}` } = reply.error
      return sendJson(response, status, format.error(status, message))
    }
    request.usage = reply.usage ?? DEFAULT_USAGE
    if (call.streaming) return sendEvents(response, format.stream(reply, call))
    sendJson(response, 200, format.whole(reply, call))
  }

  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()))
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
      if (thrown.length > 0) throw thrown[0]
    },
  }
}

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

async function sendEvents(response: ServerResponse, events: AsyncIterable<WireEvent>): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' })
  for await (const { event, data } of events) {
    if (response.destroyed) return
    const payload = typeof data === 'string' ? data : JSON.stringify(data)
    response.write(`${event ? `event: ${event}\n` : ''}data: ${payload}\n\n`)
  }
  response.end()
}
