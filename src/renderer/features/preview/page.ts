import { previewPartitionOf } from '#core/session/preview.ts'
import { head } from '#core/text.ts'

/** Room for a short stack. */
const ERROR_CHARS = 1500
/** Chromium's code for a load that gave way to another, or was stopped. */
const ABORTED = -3

/** The part of Electron's `<webview>` that is used here. */
interface Webview extends HTMLElement {
  loadURL(url: string): Promise<void>
  reload(): void
  goBack(): void
  canGoBack(): boolean
  getWebContentsId(): number
}

/** What its events hold, each only some of it. */
interface WebviewEvent extends Event {
  url: string
  isMainFrame: boolean
  errorCode: number
  level: number | string
  message: string
  sourceId: string
  line: number
}

export interface PageListener {
  /** A new document has replaced the one before. */
  onDocument(): void
  onAddress(url: string, canGoBack: boolean): void
  /** The page is about to follow a link. The desktop stops it, unless that is on this machine. */
  onLink(url: string): void
  onFailure(kind: 'unreachable' | 'ended'): void
  onError(text: string): void
}

export interface Page {
  load(url: string): void
  back(): void
  /** What the desktop knows it by, once it has been attached. */
  id(): number | undefined
  dispose(): void
}

function describeError({ message, sourceId, line }: WebviewEvent): string {
  const text = head(message, ERROR_CHARS)
  const isPlaced = /^https?:/.test(sourceId) && !text.includes(sourceId)
  return isPlaced ? `${text}\n    at ${head(sourceId, ERROR_CHARS)}:${line}` : text
}

/**
 * Shows pages in `container`, with the cookies and storage of a workspace. It is a `<webview>` because a frame has
 * neither a session nor a console of its own, and a native view would lie over the window's menus and dialogs.
 */
export function createPage(container: HTMLElement, workspace: string, listener: PageListener): Page {
  let view: Webview | undefined
  let isAttached = false
  let shown: string | undefined

  function attach(url: string): void {
    view?.remove()
    isAttached = false
    const created = document.createElement('webview') as Webview
    const on = (name: string, act: (event: WebviewEvent) => void) =>
      created.addEventListener(name, (event) => created.isConnected && act(event as WebviewEvent))
    function moved(to: string): void {
      shown = to
      listener.onAddress(to, created.canGoBack())
    }

    on('did-attach', () => {
      isAttached = true
    })
    on('did-navigate', (event) => {
      listener.onDocument()
      moved(event.url)
    })
    on('did-navigate-in-page', (event) => event.isMainFrame && moved(event.url))
    on('will-navigate', (event) => listener.onLink(event.url))
    on('did-redirect-navigation', (event) => event.isMainFrame && listener.onLink(event.url))
    on('did-fail-load', (event) => {
      if (!event.isMainFrame || event.errorCode === ABORTED) return
      shown = undefined
      listener.onFailure('unreachable')
    })
    for (const ending of ['render-process-gone', 'close', 'destroyed']) {
      on(ending, () => {
        isAttached = false
        listener.onFailure('ended')
      })
    }
    // Electron is moving from numbers to names for the level.
    on('console-message', (event) => [3, 'error'].includes(event.level) && listener.onError(describeError(event)))

    created.setAttribute('partition', previewPartitionOf(workspace))
    created.setAttribute('src', url)
    view = container.appendChild(created)
  }

  return {
    load(url) {
      if (!view || !isAttached) attach(url)
      else if (url === shown) view.reload()
      // `did-fail-load` tells of a failure.
      else view.loadURL(url).catch(() => {})
    },
    back: () => view?.goBack(),
    id: () => (isAttached ? view?.getWebContentsId() : undefined),
    dispose: () => view?.remove(),
  }
}
