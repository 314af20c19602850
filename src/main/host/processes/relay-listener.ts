import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import { createSocketAddress, removeSocketAddress } from '../../system/socket-address.ts'
import { CHANNELS, type Channels, greeting } from './relay-protocol.ts'

export interface RelayListener {
  address: string
  /** Any user can open a named pipe on Windows, so a connection counts only if it starts with this. */
  token: string
  connected: Promise<Channels>
  /** Stops listening, and drops every connection that `connected` has not handed over. */
  close(): Promise<void>
}

export async function listenForRelay(): Promise<RelayListener> {
  const address = await createSocketAddress()
  const token = randomUUID()
  const connected = Promise.withResolvers<Channels>()
  const unclaimed = new Set<Socket>()
  const greeted: Partial<Channels> = {}

  const server = createServer((socket) => {
    unclaimed.add(socket)
    // A broken connection also closes, which is what its owner watches.
    socket.on('error', () => {})
    socket.on('readable', function readGreeting() {
      const first: Buffer | null = socket.read(greeting(token, 'control').length)
      if (!first) return
      socket.off('readable', readGreeting)
      const channel = CHANNELS.find((name) => greeting(token, name) === first.toString())
      if (!channel) return socket.destroy()
      greeted[channel] = socket

      const { control, stdin, stdout, stderr } = greeted
      if (!(control && stdin && stdout && stderr)) return
      for (const claimed of [control, stdin, stdout, stderr]) unclaimed.delete(claimed)
      connected.resolve({ control, stdin, stdout, stderr })
    })
  })

  function close(): Promise<void> {
    server.close()
    for (const socket of unclaimed) socket.destroy()
    return removeSocketAddress(address)
  }

  try {
    await once(server.listen(address), 'listening')
  } catch (error) {
    await close()
    throw error
  }
  // A failed accept shows as a relay that never connects.
  server.on('error', () => {})
  return { address, token, connected: connected.promise, close }
}
