import { app, Notification } from 'electron'
import type { Api } from '../host/api/api.ts'
import type { Services } from '../host/services.ts'
import { type Desktop, watchAttention } from '../host/sessions/attention.ts'
import type { MainWindow } from './window.ts'

/** Some Linux desktops read a body as markup and others show an escape as it is. The wide forms are text to both. */
function withoutMarkup(body: string): string {
  return process.platform === 'linux' ? body.replaceAll('<', '＜').replaceAll('>', '＞').replaceAll('&', '＆') : body
}

/** Gives the API's handlers with those added that tell what the user has seen. */
export function connectNotifications(services: Services, api: Api, window: MainWindow) {
  let badge = 0
  const desktop: Desktop = {
    isFocused: () => window.current()?.isFocused() ?? false,

    notify({ session, title, body }) {
      if (!app.isReady() || !Notification.isSupported()) return () => {}
      const notification = new Notification({ title, body: withoutMarkup(body) })
      notification.on('click', () => {
        window.show()
        void api.open({ type: 'open', session })
      })
      notification.show()
      return () => notification.close()
    },

    setBadge(count) {
      if (count === badge) return
      app.setBadgeCount(count)
      // Windows and many Linux docks draw no count, but do mark a window that asks for attention.
      if (process.platform !== 'darwin') window.current()?.flashFrame(count > 0 && !desktop.isFocused())
      badge = count
    },
  }

  const attention = watchAttention(services, desktop)
  app.on('browser-window-focus', attention.focusChanged)
  app.on('browser-window-blur', attention.focusChanged)

  const handlers: Api['handlers'] = {
    ...api.handlers,
    watch(input) {
      attention.show(input.session)
      return api.handlers.watch(input)
    },
    dismissFailure(input) {
      attention.acknowledge(input.session)
      return api.handlers.dismissFailure(input)
    },
  }

  return {
    handlers,
    close(): void {
      app.off('browser-window-focus', attention.focusChanged)
      app.off('browser-window-blur', attention.focusChanged)
      attention.close()
    },
  }
}

export type Notifications = ReturnType<typeof connectNotifications>
