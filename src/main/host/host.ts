import { fail, messageOf, ok, type Reply, type Result } from '#core/result.ts'
import type { Bundle } from '../system/bundle.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import type { Paths } from '../system/paths.ts'
import type { Endpoint } from './api/api.ts'
import type { Clients, Lifetime } from './api/clients.ts'
import type { Peer } from './api/connection.ts'
import { lockDataFolder } from './store/lock.ts'
import { openStore } from './store/store.ts'

/** Long enough for a laptop to change networks, and find its shells still there. */
const REMOTE_RETURN_MS = 10 * 60_000

/** The one process that owns a data folder: its store, agents, terminals and git work. */
export interface Host {
  /** For a client in this process. Others come through the socket. */
  connect(peer: Peer): Reply<Endpoint>
  /** It has neither a client nor work. */
  isIdle(): boolean
  /** A window on another machine was connected a short while ago, and may be back. */
  expectsClient(): boolean
  /** Ends every process, commits what they left, and gives up the data folder. */
  close(): Promise<void>
}

interface HostOptions {
  safeMode?: boolean
  /** Only a detached host has one. */
  lifetime?: Lifetime
}

async function startHost(
  paths: Paths,
  bundle: Bundle,
  options: HostOptions,
  unlock: () => void,
): Promise<Result<Host>> {
  // The store's thread loads its code while this one loads the rest.
  const opening = openStore(bundle, paths.database)
  const [{ startServices }, { createApi }, { listenForClients }] = await Promise.all([
    import('./api/services.ts'),
    import('./api/api.ts'),
    import('./api/socket.ts'),
  ])
  const clients: Clients = { all: new Set() }
  const findKeychain = () => clients.desktop?.peer.keychain
  const started = await startServices(paths, bundle, { safeMode: options.safeMode, findKeychain, opening })
  if (!started.ok) return started
  const services = started.value
  // A login shell can take seconds, so the app asks it before the first agent needs it.
  if (!options.lifetime) void services.catalog.loginEnvironment()
  const api = createApi(services, clients, options.lifetime)

  const listener = await listenForClients(paths.data, api).catch((error: unknown) => messageOf(error))
  if (typeof listener === 'string') {
    appLog.error(`No socket for subcommands: ${listener}`)
    // The app works without one, but a detached host has no other way in.
    if (options.lifetime) {
      await services.close()
      return fail(`Signalbox cannot listen in ${paths.data} (${listener}). Check that you may write to it.`)
    }
  }

  return ok({
    connect: api.connect,
    isIdle: api.isIdle,
    expectsClient: () => Date.now() - (clients.remoteSeenAt ?? 0) < REMOTE_RETURN_MS,
    async close() {
      api.close()
      await services.close()
      // Last, so that a client which waits for its socket to end finds everything stored.
      if (typeof listener !== 'string') await listener.close()
      unlock()
    },
  })
}

/** Gives `undefined` if another process has the data folder. */
export async function openHost(paths: Paths, bundle: Bundle, options: HostOptions): Promise<Result<Host | undefined>> {
  const lock = lockDataFolder(paths.data)
  if (!lock.ok) return lock
  if (!lock.value.held) return ok(undefined)
  const { release } = lock.value
  const started = await startHost(paths, bundle, options, release).catch((error) => fail(messageOf(error)))
  if (!started.ok) {
    appLog.error(started.error)
    release()
  }
  return started
}
