import { timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import { type MessageConnection, ResponseError } from 'vscode-jsonrpc/node'
import { type Greeting, greeting } from '#core/contract/greeting.ts'
import { FAILED_OPERATION, GREETING, HOLD_EVENTS } from '#core/contract/stream.ts'
import { fail, type Reply } from '#core/result.ts'
import { openJsonRpc } from '../../system/json-rpc.ts'
import { VERSION } from '../../system/version.ts'
import type { Api, Endpoint } from './api.ts'
import type { Peer } from './connection.ts'
import { makeHostAddress, publishHostAddress, removeSocket, withdrawHostAddress } from './listening-address.ts'

/** A client greets as soon as it connects. */
const GREETING_DEADLINE_MS = 10_000

export interface Listener {
  /** Takes no more clients, and drops those that it has. */
  close(): Promise<void>
}

function isSameToken(given: string, own: string): boolean {
  return Buffer.byteLength(given) === Buffer.byteLength(own) && timingSafeEqual(Buffer.from(given), Buffer.from(own))
}

function checkGreeting(sent: unknown, token: string): Reply<Greeting> {
  const { data } = greeting.safeParse(sent)
  if (!data) return fail('Refused: a client must greet first.', 'invalid')
  if (!isSameToken(data.token, token)) return fail('The request did not come from this user’s Signalbox.', 'forbidden')
  if (data.version === VERSION) return { ok: true, value: data }
  return fail(`The running Signalbox is another version (${VERSION}). Quit it and try again.`, 'other-version')
}

function peerOf(rpc: MessageConnection, { kind, pid, agentSession, isRemote }: Greeting): Peer {
  let hold: PromiseWithResolvers<void> | undefined
  rpc.onNotification(HOLD_EVENTS, (params: unknown) => {
    hold?.resolve()
    hold = Object(params).held === true ? Promise.withResolvers() : undefined
  })
  return {
    kind,
    isRemote,
    process: { pid, agentSession },
    // It settles when the stream has taken the event, which is what holds back the next.
    async deliver(event, payload) {
      await rpc.sendNotification(event, { payload })
      await hold?.promise
    },
    keychain: {
      encrypt: (text) => rpc.sendRequest('encrypt', { text }),
      decrypt: (sealed) => rpc.sendRequest('decrypt', { text: sealed }),
    },
  }
}

function serveClient(socket: Socket, api: Api, token: string): void {
  const rpc = openJsonRpc(socket)
  const gone = new AbortController()
  let endpoint: Endpoint | undefined

  function greet(sent: unknown): Reply<void> {
    const greeted = checkGreeting(sent, token)
    if (!greeted.ok) return greeted
    const connected = api.connect(peerOf(rpc, greeted.value))
    if (!connected.ok) return connected
    endpoint = connected.value
    socket.setTimeout(0)
    socket.once('close', () => {
      // What a window began goes on when its page is reloaded. What a subcommand waits for ends with it.
      if (greeted.value.kind === 'subcommand') gone.abort()
      connected.value.close()
    })
    return { ok: true, value: undefined }
  }

  rpc.onRequest(async (method, params, cancellation) => {
    const withdrawn = new AbortController()
    if (cancellation.isCancellationRequested) withdrawn.abort()
    cancellation.onCancellationRequested(() => withdrawn.abort())
    const reply = endpoint
      ? await endpoint.call(method, params, AbortSignal.any([withdrawn.signal, gone.signal]))
      : greet(method === GREETING ? params : undefined)
    return reply.ok ? { value: reply.value } : new ResponseError(FAILED_OPERATION, reply.error, reply.code)
  })
  socket.setTimeout(GREETING_DEADLINE_MS, () => socket.destroy())
  rpc.listen()
}

/** Serves the contract to other processes of this user. Only the holder of the data folder's lock may call it. */
export async function listenForClients(data: string, api: Api): Promise<Listener> {
  const own = await makeHostAddress(data)
  const { address, token } = own
  const sockets = new Set<Socket>()
  const server = createServer((socket) => {
    sockets.add(socket)
    socket.once('close', () => sockets.delete(socket))
    serveClient(socket, api, token)
  })

  async function stopListening(): Promise<void> {
    server.close()
    await removeSocket(data, address)
  }

  try {
    await once(server.listen(address), 'listening')
    await publishHostAddress(data, own)
  } catch (error) {
    await stopListening()
    throw error
  }
  return {
    async close() {
      await stopListening()
      await withdrawHostAddress(data)
      for (const socket of sockets) socket.destroy()
    },
  }
}
