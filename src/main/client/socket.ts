import { addAbortListener, once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { CancellationTokenSource, type MessageConnection, ResponseError } from 'vscode-jsonrpc/node'
import type { Greeting } from '#core/contract/greeting.ts'
import { FAILED_OPERATION, GREETING } from '#core/contract/stream.ts'
import { ERROR_CODES, fail, type Reply } from '#core/result.ts'
import { AGENT_SESSION_VARIABLE } from '../host/processes/process-list.ts'
import { type HostAddress, readHostAddress } from '../system/host-address.ts'
import { openJsonRpc } from '../system/json-rpc.ts'
import { VERSION } from '../system/version.ts'
import { type Client, HOST_GONE, type Identity, prepareClient } from './client.ts'

const NOT_RUNNING = 'Signalbox is not running.'

const errorCodeOf = (data: unknown) => ERROR_CODES.find((code) => code === data) ?? 'failed'

/** A call over a stream. `gone` is what it says if the stream ends first. */
export async function request(
  rpc: MessageConnection,
  name: string,
  input: unknown,
  signal?: AbortSignal,
  gone = HOST_GONE,
): Promise<Reply<unknown>> {
  const cancellation = new CancellationTokenSource()
  const listener = signal && addAbortListener(signal, () => cancellation.cancel())
  try {
    const answer = await rpc.sendRequest<unknown>(name, input, cancellation.token)
    return { ok: true, value: Object(answer).value }
  } catch (error) {
    const isFromHost = error instanceof ResponseError && error.code === FAILED_OPERATION
    return isFromHost ? fail(error.message, errorCodeOf(error.data)) : fail(gone, 'disconnected')
  } finally {
    listener?.[Symbol.dispose]()
  }
}

/** A socket on which a host has accepted the greeting. */
export interface Greeted {
  socket: Socket
  rpc: MessageConnection
  host: HostAddress
}

/**
 * The code is `disconnected` if the data folder has no host, or if that is closing.
 * `giveUp` ends the wait for a host that does not greet back, such as a suspended one.
 */
export async function greetHost(
  data: string,
  who: Pick<Greeting, 'kind' | 'isRemote'>,
  giveUp?: AbortSignal,
): Promise<Reply<Greeted>> {
  const host = await readHostAddress(data)
  if (!host) return fail(NOT_RUNNING, 'disconnected')
  const socket = connect(host.address)
  try {
    await once(socket, 'connect')
  } catch {
    return fail(NOT_RUNNING, 'disconnected')
  }
  const rpc = openJsonRpc(socket)
  rpc.listen()

  // A remote client checks all that it is sent, so it can use a host of another version until that is idle.
  const version = (who.isRemote && host.version) || VERSION
  const agentSession = process.env[AGENT_SESSION_VARIABLE]
  const greeting: Greeting = { ...who, version, token: host.token, pid: process.pid, agentSession }
  const listener = giveUp && addAbortListener(giveUp, () => socket.destroy())
  const greeted = await request(rpc, GREETING, greeting)
  listener?.[Symbol.dispose]()
  if (greeted.ok) return { ok: true, value: { socket, rpc, host } }
  socket.destroy()
  return greeted
}

/** Connects to the host of a data folder. It fails as `greetHost` does. */
export async function connectBySocket(
  data: string,
  { kind, keychain }: Identity,
  giveUp?: AbortSignal,
): Promise<Reply<Client>> {
  const greeted = await greetHost(data, { kind }, giveUp)
  if (!greeted.ok) return greeted
  const { socket, rpc } = greeted.value
  if (socket.destroyed) return fail(NOT_RUNNING, 'disconnected')

  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()))
  const { receive, clientOver } = prepareClient()
  rpc.onNotification((name, params) => receive(name, Object(params).payload))
  if (keychain) {
    rpc.onRequest('encrypt', ({ text }: { text: string }) => keychain.encrypt(text))
    rpc.onRequest('decrypt', ({ text }: { text: string }) => keychain.decrypt(text))
  }
  const client = clientOver({
    call: (name, input, signal) => request(rpc, name, input, signal),
    holdEvents(until) {
      socket.pause()
      void until.then(() => socket.resume())
    },
    closed,
    close: () => socket.destroy(),
  })
  return { ok: true, value: client }
}
