import { addAbortListener, once } from 'node:events'
import { connect } from 'node:net'
import { CancellationTokenSource, type MessageConnection, ResponseError } from 'vscode-jsonrpc/node'
import { z } from 'zod'
import { FAILED_OPERATION, GREETING, type Greeting } from '#core/contract/stream.ts'
import { ERROR_CODES, fail, type Reply } from '#core/result.ts'
import { AGENT_SESSION_VARIABLE } from '../host/processes/process-list.ts'
import { readHostAddress } from '../system/host-address.ts'
import { openJsonRpc } from '../system/json-rpc.ts'
import { VERSION } from '../system/version.ts'
import { type Client, HOST_GONE, type Identity, prepareClient } from './client.ts'

const NOT_RUNNING = 'Signalbox is not running.'

const errorCode = z.enum(ERROR_CODES).catch('failed')

async function request(rpc: MessageConnection, name: string, input: unknown, signal?: AbortSignal) {
  const cancellation = new CancellationTokenSource()
  const listener = signal && addAbortListener(signal, () => cancellation.cancel())
  try {
    const { value } = await rpc.sendRequest<{ value: unknown }>(name, input, cancellation.token)
    return { ok: true, value } satisfies Reply<unknown>
  } catch (error) {
    const isFromHost = error instanceof ResponseError && error.code === FAILED_OPERATION
    return isFromHost ? fail(error.message, errorCode.parse(error.data)) : fail(HOST_GONE, 'disconnected')
  } finally {
    listener?.[Symbol.dispose]()
  }
}

/**
 * Connects to the host of a data folder. The code is `disconnected` if there is none, or if it is closing.
 * `giveUp` ends the wait for a host that does not greet back, such as a suspended one.
 */
export async function connectBySocket(
  data: string,
  { kind, keychain }: Identity,
  giveUp?: AbortSignal,
): Promise<Reply<Client>> {
  const host = await readHostAddress(data)
  if (!host) return fail(NOT_RUNNING, 'disconnected')
  const socket = connect(host.address)
  try {
    await once(socket, 'connect')
  } catch {
    return fail(NOT_RUNNING, 'disconnected')
  }

  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()))
  const { receive, clientOver } = prepareClient()
  const rpc = openJsonRpc(socket)
  rpc.onNotification((name, params) => receive(name, Object(params).payload))
  if (keychain) {
    rpc.onRequest('encrypt', ({ text }: { text: string }) => keychain.encrypt(text))
    rpc.onRequest('decrypt', ({ text }: { text: string }) => keychain.decrypt(text))
  }
  rpc.listen()

  const agentSession = process.env[AGENT_SESSION_VARIABLE]
  const greeting: Greeting = { version: VERSION, token: host.token, kind, pid: process.pid, agentSession }
  const listener = giveUp && addAbortListener(giveUp, () => socket.destroy())
  const greeted = await request(rpc, GREETING, greeting)
  listener?.[Symbol.dispose]()
  if (!greeted.ok) {
    socket.destroy()
    return greeted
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
