// The host's end of the socket on which each confined process's enclosure asks and reports.
import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import type { MessageConnection } from 'vscode-jsonrpc'
import { openJsonRpc } from '../../../system/json-rpc.ts'
import { createSocketAddress, removeSocketAddress } from '../../../system/socket-address.ts'
import type { SandboxPlan } from '../../processes/sandbox/plan.ts'
import {
  type Destination,
  FLOODED,
  GET_PLAN,
  HAS_TEMPORARY_FILES,
  JOIN_PORTS,
  MAY_CONNECT,
  PORTS_OUTSIDE,
  WROTE,
  type WriteAttempt,
} from '../../processes/sandbox/protocol.ts'
import { type PortWatch, watchPorts } from './port-watch.ts'
import type { SharedPorts } from './shared-ports.ts'

export interface EnclosureHandlers {
  plan: SandboxPlan
  mayConnect(destination: Destination, gone: AbortSignal): Promise<boolean>
  wrote(attempt: WriteAttempt): void
  flooded(since: number): void
  workspace: string
  ports: SharedPorts
  /** Whether the model, a registry or a rule names this port of `localhost`. */
  isNamed(port: number): boolean
  isAtWork(): boolean
}

export interface EnclosureListener {
  address: string
  /** Resolves when a server that has just come up, on either side, can be reached from the other. */
  joinPorts(): Promise<unknown>
  /** Where that cannot be told, it may have. */
  hasTemporaryFiles(since: number): Promise<boolean>
  close(): Promise<void>
}

function serve(socket: Socket, handlers: EnclosureHandlers, watches: Set<PortWatch>): MessageConnection {
  const { workspace, ports, isNamed, isAtWork } = handlers
  const rpc = openJsonRpc(socket)
  const gone = new AbortController()
  const outside = () => ports.outsideFor(isNamed)

  rpc.onRequest(GET_PLAN, () => handlers.plan)
  rpc.onRequest(MAY_CONNECT, (destination) => handlers.mayConnect(destination, gone.signal))
  rpc.onNotification(WROTE, handlers.wrote)
  rpc.onNotification(FLOODED, ({ since }) => handlers.flooded(since))
  rpc.onRequest(PORTS_OUTSIDE, ({ proxyPort = 0 }) => {
    const watch = watchPorts({
      isAtWork,
      join: async () => rpc.sendRequest(JOIN_PORTS, { outside: await outside() }),
      onServers: (servers) =>
        ports.setPublished(
          socket,
          servers.map((server) => ({ ...server, workspace })),
        ),
    })
    watches.add(watch)
    ports.proxies.add(proxyPort)
    gone.signal.addEventListener('abort', () => {
      watch.stop()
      watches.delete(watch)
      ports.proxies.delete(proxyPort)
    })
    return outside()
  })
  rpc.onDispose(() => gone.abort())
  rpc.listen()
  return rpc
}

export async function listenForEnclosures(handlers: EnclosureHandlers): Promise<EnclosureListener> {
  const address = await createSocketAddress()
  const sockets = new Map<Socket, MessageConnection>()
  const watches = new Set<PortWatch>()
  const server = createServer((socket) => {
    socket.once('close', () => sockets.delete(socket))
    sockets.set(socket, serve(socket, handlers, watches))
  })
  await once(server.listen(address), 'listening')
  // An enclosure that cannot connect does not start its program.
  server.on('error', () => {})

  return {
    address,
    joinPorts: () => Promise.all([...watches].map((watch) => watch.look())),
    async hasTemporaryFiles(since) {
      const answers = [...sockets.values()].map(async (rpc) => rpc.sendRequest(HAS_TEMPORARY_FILES, { since }))
      return Promise.all(answers).then(
        (all) => all.includes(true),
        () => true,
      )
    },
    close() {
      server.close()
      for (const socket of sockets.keys()) socket.destroy()
      return removeSocketAddress(address)
    },
  }
}
