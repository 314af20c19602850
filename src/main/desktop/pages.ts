import type { BrowserWindow } from 'electron'
import type { Reply } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import type { Client } from '../client/client.ts'
import type { HostLink } from './host-link.ts'
import { paceEvents } from './pace-events.ts'
import { sendTo, type Windows } from './windows.ts'

/** Each loaded page has a connection of its own, so that its subscriptions end with it. */
export interface Pages {
  connectionOf(window: BrowserWindow, link: HostLink): Promise<Reply<Client>>
  /** The session on its screen: `null` for another screen, and `undefined` until it has been given one. */
  sessionIn(window: BrowserWindow): string | null | undefined
  setSession(window: BrowserWindow, session: string | null): void
  onSessionChange(listener: () => void): () => void
}

export function trackPages(windows: Windows): Pages {
  const connections = new Map<BrowserWindow, Promise<Reply<Client>>>()
  const shown = new WeakMap<BrowserWindow, string | null>()
  const changed = createSignal()

  async function connect(window: BrowserWindow, link: HostLink): Promise<Reply<Client>> {
    const connected = await link.connect()
    if (!connected.ok) return connected
    connected.value.onAny((event) => {
      if (event.name !== 'windowWanted') sendTo(window, event.name, event.payload)
    })
    paceEvents(connected.value, async () => window.webContents.mainFrame.executeJavaScript('0'))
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

    connectionOf(window, link) {
      const connection = connections.get(window) ?? connect(window, link)
      connections.set(window, connection)
      return connection
    },
  }
}
