import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'
import type { Reply } from '#core/result.ts'

const CHALLENGE = 'Basic realm="Signalbox"'

/**
 * Takes all of a preview's requests to another machine, through its tunnel. A browser reaches a proxy only by a port,
 * so this listens on loopback, and serves nobody who lacks its password.
 */
export interface PreviewProxy {
  port: number
  user: string
  password: string
  close(): void
}

export async function startPreviewProxy(dial: (authority: string) => Promise<Reply<Duplex>>): Promise<PreviewProxy> {
  const user = 'signalbox'
  const password = randomBytes(24).toString('hex')
  const expected = Buffer.from(`Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`)

  function isAllowed({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers['proxy-authorization'] ?? '')
    return given.length === expected.length && timingSafeEqual(given, expected)
  }

  async function passRequest(asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    if (!isAllowed(asked)) return void answer.writeHead(407, { 'proxy-authenticate': CHALLENGE }).end()
    const url = new URL(asked.url ?? '')
    const dialled = await dial(`${url.hostname}:${url.port || 80}`)
    // The browser then says that nothing answers, as it does for a server on this machine.
    if (!dialled.ok) return void answer.destroy()
    const { 'proxy-authorization': _, 'proxy-connection': __, ...headers } = asked.headers
    const path = url.pathname + url.search
    const passed = request({ method: asked.method, path, headers, createConnection: () => dialled.value })
    answer.once('close', () => dialled.value.destroy())
    passed.on('error', () => answer.destroy())
    asked.pipe(passed)
    const [response] = await once(passed, 'response')
    answer.writeHead(response.statusCode, response.rawHeaders)
    pipeline(response, answer, () => {})
  }

  /** For HTTPS and WebSockets. */
  async function passConnection(asked: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    if (!isAllowed(asked)) return void socket.end(`HTTP/1.1 407 Proxy\r\nProxy-Authenticate: ${CHALLENGE}\r\n\r\n`)
    const dialled = await dial(asked.url ?? '')
    if (!dialled.ok) return void socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n')
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    dialled.value.write(head)
    pipeline(socket, dialled.value, socket, () => dialled.value.destroy())
  }

  const server = createServer((asked, answer) => passRequest(asked, answer).catch(() => answer.destroy()))
  server.on('connect', (asked, socket, head) => {
    socket.on('error', () => {})
    passConnection(asked, socket, head).catch(() => socket.destroy())
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return {
    user,
    password,
    port: (server.address() as AddressInfo).port,
    close: () => server.close().closeAllConnections(),
  }
}
