import type { BrowserWindow } from 'electron'
import type { Reply } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import type { Client } from '../client/client.ts'
import type { Fleet } from '../client/routing/fleet.ts'
import type { Routes } from '../client/routing/routes.ts'
import type { HostLink } from './host-link.ts'
import { paceEvents } from './pace-events.ts'
import { sendTo, type Windows } from './windows.ts'

/** Each loaded page has a connection of its own, so that its subscriptions end with it. */
export interface Pages {
  connectionOf(window: BrowserWindow, link: HostLink): Promise<Reply<Client>>
  /** Its way to every host. The first call starts the other hosts' events. */
  routesOf(window: BrowserWindow, local: Client, fleet: Fleet): Routes
  /** The session on its screen: `null` for another screen, and `undefined` until it has been given one. */
  sessionIn(window: BrowserWindow): string | null | undefined
  setSession(window: BrowserWindow, session: string | null): void
  onSessionChange(listener: () => void): () => void
}

function pace(window: BrowserWindow, client: Client): void {
  paceEvents(client, async () => window.webContents.mainFrame.executeJavaScript('0'))
}

export function trackPages(windows: Windows): Pages {
  const connections = new Map<BrowserWindow, Promise<Reply<Client>>>()
  const routes = new WeakMap<Client, Routes>()
  const shown = new WeakMap<BrowserWindow, string | null>()
  const changed = createSignal()

  async function connect(window: BrowserWindow, link: HostLink): Promise<Reply<Client>> {
    const connected = await link.connect()
    if (!connected.ok) return connected
    connected.value.onAny((event) => {
      if (event.name !== 'windowWanted') sendTo(window, event.name, event.payload)
    })
    pace(window, connected.value)
    return connected
  }

  async function disconnect(window: BrowserWindow): Promise<void> {
    const connecting = connections.get(window)
    connections.delete(window)
    const connected = await connecting
    if (connected?.ok) connected.value.close()
  }

  windows.onCreate((window) => {
    window.webContents.on('did-navigate', () => void disconnect(window))
    window.webContents.on('render-process-gone', () => void disconnect(window))
    window.on('closed', () => {
      void disconnect(window)
      changed.emit()
    })
  })

  return {
    sessionIn: (window) => shown.get(window),
    onSessionChange: changed.subscribe,

    setSession(window, session) {
      shown.set(window, session)
      changed.emit()
    },

    routesOf(window, local, fleet) {
      const own =
        routes.get(local) ??
        fleet.routesFor(local, {
          send: (name, payload) => sendTo(window, name, payload),
          onConnection: (client) => pace(window, client),
        })
      routes.set(local, own)
      return own
    },

    connectionOf(window, link) {
      const connection = connections.get(window) ?? connect(window, link)
      connections.set(window, connection)
      return connection
    },
  }
}
