import { type Listener, listListeners } from '../../processes/listeners.ts'

/** Only root can listen below this. */
const FIRST_USER_PORT = 1024
/** Each takes a small process in every sandbox. The lowest are kept, since servers choose those on purpose. */
const MAX_UNNAMED_PORTS = 40

/** A server in a sandbox, which can also be reached on the machine's own `localhost`. */
export interface PublishedServer extends Listener {
  workspace: string
}

/** Which ports lead into sandboxes and out of them. */
export interface SharedPorts {
  published(): PublishedServer[]
  /** `enclosure` stands for one confined process. */
  setPublished(enclosure: object, servers: PublishedServer[]): void
  /** The ports on which the sandboxes' own proxies listen. */
  proxies: Set<number>
  /** The workspace whose confined server has this port. */
  ownerOf(port: number): string | undefined
  /** The servers of this machine that a sandbox's own `localhost` leads to. Each connection is still decided. */
  outsideFor(isNamed: (port: number) => boolean): Promise<number[]>
}

export function createSharedPorts(): SharedPorts {
  const byEnclosure = new Map<object, PublishedServer[]>()
  const proxies = new Set<number>()
  const published = () => [...byEnclosure.values()].flat()
  const ownerOf = (port: number) => published().find((server) => server.port === port)?.workspace

  /** All sandboxes look on one beat, and one listing serves them. */
  let listing: Promise<Listener[]> | undefined
  function listOnce(): Promise<Listener[]> {
    listing ??= listListeners().finally(() => {
      listing = undefined
    })
    return listing
  }

  return {
    published,
    proxies,
    ownerOf,

    setPublished(enclosure, servers) {
      if (servers.length > 0) byEnclosure.set(enclosure, servers)
      else byEnclosure.delete(enclosure)
    },

    async outsideFor(isNamed) {
      const listening = new Set((await listOnce()).map(({ port }) => port))
      const ports = [...listening].filter((port) => port >= FIRST_USER_PORT).sort((a, b) => a - b)
      // Another workspace's port must be taken here too, or a server here would name an address that leads there.
      const named = ports.filter((port) => isNamed(port) || ownerOf(port) !== undefined)
      const unnamed = ports.filter((port) => !proxies.has(port) && ownerOf(port) === undefined)
      return [...new Set([...named, ...unnamed.slice(0, MAX_UNNAMED_PORTS)])]
    },
  }
}
