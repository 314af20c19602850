import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect, type Socket } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'

/** The sandbox's proxy passes connections to these names to the door, and to no network. */
export const DOOR_DOMAIN = 'signalbox.invalid'
export const HOOK_TARGET = `hook.${DOOR_DOMAIN}:1`

/** A process inside answers within milliseconds, unless its server has gone. */
const CALL_BACK_DEADLINE_MS = 10_000

/** Where connections from inside a sandbox reach Signalbox itself. */
export interface Door {
  /** Gives the target by which a process inside can take up this connection, once. */
  expectCallFor(visitor: Socket): string
}

function join(one: Duplex, other: Duplex): void {
  pipeline(one, other, one, () => {
    one.destroy()
    other.destroy()
  })
}

export async function openDoor(address: string, hookSocket: string | undefined): Promise<Door> {
  const visitors = new Map<string, Socket>()

  function partnerFor(target: string): Socket | undefined {
    if (target === HOOK_TARGET && hookSocket) return connect(hookSocket)
    const visitor = visitors.get(target)
    visitors.delete(target)
    return visitor
  }

  const server = createServer((_, response) => response.writeHead(404).end())
  server.on('connect', ({ url = '' }, caller, early) => {
    const partner = partnerFor(url)
    if (!partner) return caller.destroy()
    caller.write('HTTP/1.1 200 OK\r\n\r\n')
    partner.write(early)
    join(caller, partner)
  })
  await once(server.listen(address), 'listening')

  return {
    expectCallFor(visitor) {
      const target = `${randomUUID()}.${DOOR_DOMAIN}:1`
      visitors.set(target, visitor)
      // A broken connection also closes.
      visitor.on('error', () => {})
      setTimeout(() => visitors.delete(target) && visitor.destroy(), CALL_BACK_DEADLINE_MS).unref()
      return target
    },
  }
}
