// On Linux a sandbox has a network of its own, with its own `localhost`. This joins the two, port by port, by giving
// orders to resources/sandbox/inside.sh.
import { createServer, type Server } from 'node:net'
import type { Writable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { type Listener, listListenersOf } from '../listeners.ts'
import { type Door, HOOK_TARGET } from './door.ts'
import { HOOK_PORT } from './plan.ts'

/** The runtime's proxies, and the hook. */
const OWN_PORTS = [1080, 3128, HOOK_PORT]
/** A test run can open hundreds. */
const MAX_PUBLISHED = 20
const POLL_MS = 3
/** A forwarder listens within milliseconds. One that has not after these many looks has failed. */
const MAX_POLLS = 300

export interface Bridge {
  forwardHook(): void
  /** Makes these outside ports answer inside, and the servers inside answer outside. Gives those servers. */
  join(outside: number[]): Promise<Listener[]>
}

/** `pid` is any process in the sandbox's network. */
export function createBridge(pid: number, orders: Writable, door: Door): Bridge {
  const forwarded = new Set<number>()
  const published = new Map<number, Server>()
  /** Ports that were forwarded at the last look, and whose forwarder may not have ended yet. */
  let released: number[] = []
  let starting: number[] = []

  function forward(port: number, target: string): void {
    forwarded.add(port)
    starting.push(port)
    orders.write(`forward ${port} ${target}\n`)
  }

  async function whenForwarding(): Promise<void> {
    for (let polls = 0; starting.length > 0 && polls < MAX_POLLS; polls++) {
      await delay(POLL_MS)
      const listening = (await listListenersOf(pid)).map(({ port }) => port)
      starting = starting.filter((port) => !listening.includes(port))
    }
    starting = []
  }

  function publish(port: number): void {
    const server = createServer({ allowHalfOpen: true, pauseOnConnect: true, noDelay: true }, (visitor) => {
      orders.write(`dial ${port} ${door.expectCallFor(visitor)}\n`)
    })
    // The port is taken outside. The next look tries again.
    server.on('error', () => published.delete(port))
    published.set(port, server.listen(port, '127.0.0.1'))
  }

  function updateForwarded(outside: number[], busyInside: number[]): void {
    released = [...forwarded].filter((port) => port !== HOOK_PORT && !outside.includes(port))
    for (const port of released) {
      forwarded.delete(port)
      orders.write(`unforward ${port}\n`)
    }
    for (const port of outside) {
      const isTaken =
        OWN_PORTS.includes(port) || forwarded.has(port) || published.has(port) || busyInside.includes(port)
      if (!isTaken) forward(port, `localhost:${port}`)
    }
  }

  function updatePublished(servers: number[]): void {
    for (const [port, server] of published) {
      if (servers.includes(port)) continue
      server.close()
      published.delete(port)
    }
    for (const port of servers) {
      if (!published.has(port) && published.size < MAX_PUBLISHED) publish(port)
    }
  }

  return {
    forwardHook: () => forward(HOOK_PORT, HOOK_TARGET),

    async join(outside) {
      const ours = [...OWN_PORTS, ...forwarded, ...released]
      const servers = (await listListenersOf(pid)).filter(({ port }) => !ours.includes(port))
      const ports = servers.map(({ port }) => port)
      updateForwarded(outside, ports)
      updatePublished(ports)
      // A port that is taken shows as an error a moment later.
      await Promise.all([delay(0), whenForwarding()])
      return servers.filter(({ port }) => published.has(port))
    },
  }
}
