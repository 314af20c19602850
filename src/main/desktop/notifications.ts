import { app, BrowserWindow, Notification } from 'electron'
import { TERMINAL } from '#core/session/session.ts'
import { type Notifier, watchAttention } from './attention.ts'
import type { HostLink } from './host-link.ts'
import type { Pages } from './pages.ts'
import type { Windows } from './windows.ts'

export interface Notifications {
  acknowledge(session: string): void
  close(): void
}

interface Listeners {
  onClick(session: string): void
  /** How many sessions need the user has changed. */
  onCount(count: number): void
}

/** Some Linux desktops read a body as markup and others show an escape as it is. The wide forms are text to both. */
function withoutMarkup(body: string): string {
  return process.platform === 'linux' ? body.replaceAll('<', '＜').replaceAll('>', '＞').replaceAll('&', '＆') : body
}

/** Shows the system's notifications and badge for what happens out of sight. */
export function connectNotifications(link: HostLink, windows: Windows, pages: Pages, on: Listeners): Notifications {
  const focused = () => windows.all().find((window) => !window.isDestroyed() && window.isFocused())
  let badge = 0

  const notifier: Notifier = {
    sessionInSight() {
      const window = focused()
      return (window && pages.sessionIn(window)) ?? null
    },

    notify({ session, title, body }) {
      if (!Notification.isSupported()) return () => {}
      const notification = new Notification({ title, body: withoutMarkup(body) })
      notification.on('click', () => on.onClick(session))
      notification.show()
      return () => notification.close()
    },

    setBadge(count) {
      if (count === badge) return
      badge = count
      app.setBadgeCount(count)
      on.onCount(count)
      // Windows and many Linux docks draw no count, but do mark a window that asks for attention.
      if (process.platform === 'darwin') return
      for (const window of BrowserWindow.getAllWindows()) window.flashFrame(count > 0 && !focused())
    },
  }

  function kindOf(agent: string, session: string) {
    const { agents } = link.others.fleet()?.hostOf(session)?.view().own ?? link.appState()
    const info = agents.find(({ id }) => id === agent)
    return { terminal: agent === TERMINAL || info?.terminal, conversational: info?.conversational }
  }

  const attention = watchAttention(link.sessions, kindOf, notifier)
  const unsubscribe = pages.onSessionChange(attention.lookAgain)
  app.on('browser-window-focus', attention.lookAgain)
  app.on('browser-window-blur', attention.lookAgain)

  return {
    acknowledge: attention.acknowledge,
    close() {
      unsubscribe()
      app.off('browser-window-focus', attention.lookAgain)
      app.off('browser-window-blur', attention.lookAgain)
      attention.close()
    },
  }
}
