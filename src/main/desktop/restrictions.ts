import { app, type Session } from 'electron'
import { PAGE_URL } from './app-protocol.ts'
import { checkAttachment, restrictPreview } from './preview-restrictions.ts'

const PAGE_PERMISSIONS = new Set(['clipboard-sanitized-write', 'clipboard-read'])

function isGranted(permission: string, asker: { isMainFrame: boolean; requestingUrl?: string }): boolean {
  return PAGE_PERMISSIONS.has(permission) && asker.isMainFrame && asker.requestingUrl === PAGE_URL
}

function restrictSession(session: Session): void {
  session.setPermissionRequestHandler((_page, permission, answer, asker) => answer(isGranted(permission, asker)))
  session.setPermissionCheckHandler((_page, permission, _origin, asker) => isGranted(permission, asker))
  // The spell checker would download its dictionaries.
  session.setSpellCheckerEnabled(false)
  session.setSpellCheckerLanguages([])
}

/** Holds for every page and session that the app will ever make. Must be called before the app is ready. */
export function restrictPages(): void {
  app.on('session-created', restrictSession)
  app.on('web-contents-created', (_, page) => {
    page.setWindowOpenHandler(() => ({ action: 'deny' }))
    if (page.getType() === 'webview') restrictPreview(page)
    else page.on('will-navigate', (event) => event.url !== PAGE_URL && event.preventDefault())
    page.on('will-attach-webview', (event, preferences, { src }) => checkAttachment(page, event, preferences, src))
  })
}
