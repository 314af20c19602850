import { Menu, nativeImage, Tray } from 'electron'
import { count } from '#core/text.ts'
import { appLog } from '../system/diagnostics/app-log.ts'

const ICON_PIXELS = 32

export interface AppTray {
  show(): void
  hide(): void
  /** How many sessions need the user. */
  setCount(needing: number): void
}

interface TrayActions {
  open(): void
  quit(): void
}

/** Stands for the app while it works with no window. */
export function createTray(icon: string, { open, quit }: TrayActions): AppTray {
  let tray: Tray | undefined
  let needing = 0

  function draw(): void {
    if (!tray) return
    const status = needing === 0 ? 'Nothing needs you' : `${count(needing, 'session')} for you to look at`
    tray.setToolTip(`Signalbox: ${status}`)
    // Most Linux trays show no tool tip and report no click, so the menu has it all.
    const menu = Menu.buildFromTemplate([
      { label: status, enabled: false },
      { label: 'Open Signalbox', click: open },
      { label: 'Quit Signalbox', click: quit },
    ])
    tray.setContextMenu(menu)
  }

  return {
    show() {
      if (tray) return
      try {
        tray = new Tray(nativeImage.createFromPath(icon).resize({ height: ICON_PIXELS }))
        tray.on('click', open)
        draw()
      } catch (error) {
        // Starting the app again brings the window back.
        appLog.error('There is no tray', error)
      }
    },

    hide() {
      tray?.destroy()
      tray = undefined
    },

    setCount(next) {
      needing = next
      draw()
    },
  }
}
