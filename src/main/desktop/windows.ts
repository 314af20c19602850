import { BrowserWindow, nativeTheme, screen, type WebContents } from 'electron'
import { EVENT_CHANNEL } from '#core/contract/addresses.ts'
import type { PageEvents } from '#core/contract/contract.ts'
import { createSignal } from '#core/signal.ts'
import { PAGE_URL } from './app-protocol.ts'
import { type Area, fitOnScreen, readPlacement, writePlacement } from './placement.ts'

/** A page that crashes as it loads must not spin. */
const RELOAD_DELAY_MS = 500
/** A new window lies this far below and to the right of the one before, so that both can be seen. */
const CASCADE_PIXELS = 28

interface WindowFiles {
  preload: string
  icon: string
  placementFile: string
}

/** The app's windows. There may be none while the agents go on. */
export interface Windows {
  /** The one that had the focus last comes last. */
  all(): BrowserWindow[]
  open(): BrowserWindow
  /** Brings a window to the front: this one, else the one that had the focus last, else a new one. */
  show(window?: BrowserWindow): BrowserWindow
  /** Also for the windows that there are already. */
  onCreate(listener: (created: BrowserWindow) => void): void
}

export function sendTo<Name extends keyof PageEvents>(window: BrowserWindow, event: Name, payload: PageEvents[Name]) {
  if (window.isDestroyed() || window.webContents.isDestroyed() || window.webContents.isCrashed()) return
  window.webContents.send(EVENT_CHANNEL, event, payload)
}

/** A focused preview lets through the keys that a terminal does. On macOS the menu takes those that a page leaves. */
function passOnKeys(preview: WebContents, window: BrowserWindow): void {
  if (process.platform === 'darwin') return
  preview.on('before-input-event', (_, { type, key, code, control, shift, alt, isAutoRepeat }) => {
    if (type !== 'keyDown' || isAutoRepeat || !control || !(shift || code === 'Backquote')) return
    sendTo(window, 'previewKey', { key, code, ctrlKey: control, shiftKey: shift, altKey: alt })
  })
}

const cascaded = (area: Area): Area => ({ ...area, x: area.x + CASCADE_PIXELS, y: area.y + CASCADE_PIXELS })

export function createWindows({ preload, icon, placementFile }: WindowFiles): Windows {
  const windows = new Set<BrowserWindow>()
  const creation = createSignal<BrowserWindow>()
  const all = () => [...windows]

  function open(): BrowserWindow {
    const last = all().at(-1)
    const placement = last
      ? { bounds: cascaded(last.getNormalBounds()), maximized: false }
      : readPlacement(placementFile)
    const screens = screen.getAllDisplays().map(({ workArea }) => workArea)
    const created = new BrowserWindow({
      title: 'Signalbox',
      icon,
      width: 1440,
      height: 900,
      ...(placement && fitOnScreen(placement.bounds, screen.getPrimaryDisplay().workArea, screens)),
      minWidth: 640,
      minHeight: 480,
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#131417' : '#ffffff',
      webPreferences: {
        preload,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        // For previews. `restrictPages` checks each one that is attached.
        webviewTag: true,
      },
    })
    if (placement?.maximized) created.maximize()
    windows.add(created)
    created.on('focus', () => {
      if (windows.delete(created)) windows.add(created)
    })
    created.on('close', () =>
      writePlacement(placementFile, { bounds: created.getNormalBounds(), maximized: created.isMaximized() }),
    )
    created.on('closed', () => windows.delete(created))
    const page = created.webContents
    page.on('render-process-gone', () => setTimeout(() => !created.isDestroyed() && page.reload(), RELOAD_DELAY_MS))
    page.on('did-attach-webview', (_, preview) => passOnKeys(preview, created))
    creation.emit(created)
    void created.loadURL(PAGE_URL).catch(() => {})
    return created
  }

  return {
    all,
    open,

    show(window = all().at(-1) ?? open()) {
      if (window.isMinimized()) window.restore()
      window.focus()
      return window
    },

    onCreate(listener) {
      creation.subscribe(listener)
      for (const window of windows) listener(window)
    },
  }
}
