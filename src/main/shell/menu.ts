import { Menu } from 'electron'

/** The standard roles. Without the Edit menu, copy and paste do not work on macOS. */
export function installMenu(): void {
  const first = process.platform === 'darwin' ? 'appMenu' : 'fileMenu'
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: first },
      { role: 'editMenu' },
      { role: 'viewMenu' },
      ...(process.platform === 'darwin' ? [{ role: 'windowMenu' as const }] : []),
    ]),
  )
}
