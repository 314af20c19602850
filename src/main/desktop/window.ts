import { BrowserWindow, nativeTheme, screen } from 'electron'
import { EVENT_CHANNEL } from '#core/contract/addresses.ts'
import { createSignal } from '#core/signal.ts'
import type { Send } from '../host/api/api.ts'
import { PAGE_URL } from './app-protocol.ts'
import { fitOnScreen, readPlacement, writePlacement } from './placement.ts'

/** A page that crashes as it loads must not spin. */
const RELOAD_DELAY_MS = 500

interface WindowFiles {
  preload: string
  icon: string
  placementFile: string
}

export type MainWindow = ReturnType<typeof createMainWindow>

/** The one window. On macOS it may be closed and shown again while the agents go on. */
export function createMainWindow({ preload, icon, placementFile }: WindowFiles) {
  let window: BrowserWindow | undefined
  const creation = createSignal<BrowserWindow>()

  function create(): BrowserWindow {
    const placement = readPlacement(placementFile)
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
      webPreferences: { preload, sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
    })
    if (placement?.maximized) created.maximize()
    created.on('close', () =>
      writePlacement(placementFile, { bounds: created.getNormalBounds(), maximized: created.isMaximized() }),
    )
    const page = created.webContents
    page.on('render-process-gone', () => setTimeout(() => !created.isDestroyed() && page.reload(), RELOAD_DELAY_MS))
    created.on('closed', () => {
      window = undefined
    })
    creation.emit(created)
    void created.loadURL(PAGE_URL).catch(() => {})
    return created
  }

  const send: Send = (event, payload) => {
    if (window && !window.webContents.isDestroyed() && !window.webContents.isCrashed()) {
      window.webContents.send(EVENT_CHANNEL, event, payload)
    }
  }

  return {
    send,
    /** Also for the window that there is already. */
    onCreate(listener: (created: BrowserWindow) => void): void {
      creation.subscribe(listener)
      if (window) listener(window)
    },
    current: () => window,
    show(): BrowserWindow {
      window ??= create()
      if (window.isMinimized()) window.restore()
      window.focus()
      return window
    },
  }
}
