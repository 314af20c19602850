import { type MenuItemConstructorOptions as Item, Menu } from 'electron'
import { type Command, type CommandId, commandsWith, type OwnKeys } from '#core/commands.ts'

const SEPARATOR: Item = { type: 'separator' }

const roles = (...names: Item['role'][]): Item[] => names.map((role) => (role ? { role } : SEPARATOR))

export interface MenuActions {
  run(command: CommandId): void
  quit(): void
  showLog(): void
}

export function installMenu({ run, quit, showLog }: MenuActions, ownKeys?: OwnKeys): void {
  const mac = process.platform === 'darwin'
  const commandsIn = (name: Command['menu']) =>
    commandsWith(ownKeys, mac)
      .filter(({ menu }) => menu === name)
      .map(
        ({ id, title, keys }): Item => ({
          id,
          label: title,
          accelerator: keys?.replace('Mod', 'CmdOrCtrl'),
          // The page takes the keys itself, since only it knows whether a terminal has the focus.
          registerAccelerator: false,
          click: () => run(id),
        }),
      )
  // Not the role, which would quit without asking.
  const quitItem: Item = { id: 'quit', label: 'Quit Signalbox', accelerator: 'CmdOrCtrl+Q', click: quit }
  const appMenu: Item = {
    role: 'appMenu',
    submenu: [...roles('about', undefined, 'services', undefined, 'hide', 'hideOthers', 'unhide', undefined), quitItem],
  }
  const viewRoles = roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen', undefined, 'reload', 'toggleDevTools')

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? [appMenu] : []),
      { label: '&File', submenu: [...commandsIn('File'), SEPARATOR, mac ? { role: 'close' } : quitItem] },
      // Without it, copy and paste do not work on macOS.
      { role: 'editMenu' },
      { label: '&View', submenu: [...commandsIn('View'), SEPARATOR, ...viewRoles] },
      { label: '&Go', submenu: commandsIn('Go') },
      ...(mac ? roles('windowMenu') : []),
      { role: 'help', submenu: [...commandsIn('Help'), { id: 'showLog', label: 'Show the log file', click: showLog }] },
    ]),
  )
}
