import type { Activity } from '#core/contract/contract.ts'
import { fail, ok } from '#core/result.ts'
import type { Connection } from './connection.ts'
import type { Handlers } from './handlers.ts'

/** Who is connected to a host. */
export interface Clients {
  all: Set<Connection>
  /** The connection that shows windows and opens the keychain. */
  desktop?: Connection
  /** When a window on another machine was last connected. */
  remoteSeenAt?: number
}

/** How a detached host ends. The app's own host ends with the app, and has none. */
export interface Lifetime {
  closeIfIdle(): Promise<void>
  close(): Promise<void>
}

/** Ends a connection's subscriptions, and refuses its calls from now on. */
export function disconnect(clients: Clients, connection: Connection): void {
  const { isRemote, kind } = connection.peer
  if (clients.all.delete(connection) && isRemote && kind === 'app') clients.remoteSeenAt = Date.now()
  connection.close()
}

/** What clients ask about the host itself, and of each other through it. */
export function clientHandlers(clients: Clients, activity: () => Activity, lifetime: Lifetime | undefined) {
  return {
    activity: () => ok(activity()),
    hasDesktop: () => ok(clients.desktop !== undefined),

    attachDesktop(_, { connection }) {
      if (clients.desktop) return ok(clients.desktop === connection)
      clients.desktop = connection
      connection.hold('desktop', () => {
        clients.desktop = undefined
      })
      return ok(true)
    },

    showWindow(request) {
      if (!clients.desktop) return fail('The app is not running.', 'not-found')
      clients.desktop.outbox.send('windowWanted', request)
      return ok()
    },

    async leave(_, { connection }) {
      disconnect(clients, connection)
      await lifetime?.closeIfIdle()
      return ok()
    },

    async shutDown() {
      if (!lifetime) return fail('This host is the app’s own. Quit the app instead.')
      await lifetime.close()
      return ok()
    },
  } satisfies Partial<Handlers>
}
