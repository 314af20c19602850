import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { app, shell } from 'electron'
import { parseArguments } from '../cli/arguments.ts'
import type { OpenRequest } from '../client/open-request.ts'
import { bundleAt } from '../system/bundle.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import { describeVersions } from '../system/diagnostics/system.ts'
import { pathsFor } from '../system/paths.ts'
import { registerSchemes, serveApp } from './app-protocol.ts'
import { serveBridge } from './bridge.ts'
import { createDesktop } from './desktop.ts'
import { logCrashes } from './log-crashes.ts'
import { installMenu, type MenuActions } from './menu.ts'
import { createQuit, stayWhileNeeded } from './quitting.ts'
import { restrictPages } from './restrictions.ts'
import { createTray } from './tray.ts'
import { createWindows, sendTo } from './windows.ts'

const here = import.meta.dirname

/** The launcher puts the user's arguments after `--`; a desktop entry passes them bare. */
function ownArguments(): string[] {
  const divider = process.argv.indexOf('--')
  if (divider >= 0) return process.argv.slice(divider + 1)
  return app.isPackaged ? process.argv.slice(1) : []
}

function launchRequest(): OpenRequest {
  const invocation = parseArguments(ownArguments(), process.cwd())
  return invocation.command === 'open' ? invocation.request : {}
}

/**
 * A runtime without its GL library (conda-forge's) loses three GPU processes before it draws in software, and a
 * window that opens in between may stay blank for good.
 */
function skipMissingGpu(): void {
  const missing = process.platform === 'linux' && !existsSync(join(dirname(process.execPath), 'libGLESv2.so'))
  if (missing) app.disableHardwareAcceleration()
}

async function closeAndExit(close: () => Promise<void>): Promise<void> {
  try {
    await close()
    appLog.info('Quit')
  } catch (error) {
    appLog.error('Closing failed', error)
  }
  await appLog.written()
  app.exit()
}

async function main(): Promise<void> {
  const paths = pathsFor()
  appLog.open(paths)
  appLog.info(`Started ${describeVersions()}`)
  app.setName('Signalbox')
  // Windows shows notifications only under the id that the installer gave the shortcut.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.signalbox')
  app.setPath('userData', join(paths.data, 'profile'))
  // Release 0.1.0 left the sessions' titles in this file, where they would outlast their sessions.
  void rm(join(paths.data, 'profile', 'last-view.json'), { force: true }).catch(() => {})
  registerSchemes()
  restrictPages()
  skipMissingGpu()

  const bundle = bundleAt(here)
  const icon = join(bundle.resources, 'icons/256x256.png')
  const windows = createWindows({
    preload: join(here, '../preload/index.cjs'),
    icon,
    placementFile: join(app.getPath('userData'), 'window.json'),
  })
  logCrashes(windows)

  let needing = 0
  const desktop = createDesktop({
    paths,
    bundle,
    windows,
    request: launchRequest(),
    onCount(count) {
      needing = count
      tray.setCount(count)
    },
    // In a later task than the first menu, which is made when the app is ready.
    onKeys: (keys) => void app.whenReady().then(() => setImmediate(installMenu, menuActions, keys)),
  })
  const quit = createQuit(windows, desktop.activity)
  const menuActions: MenuActions = {
    run: (command) => sendTo(windows.show(), 'command', command),
    quit,
    showLog: () => shell.showItemInFolder(paths.log),
  }
  const tray = createTray(icon, { open: () => windows.show(), quit })
  stayWhileNeeded(windows, tray, { activity: desktop.activity, hasUnseen: () => needing > 0 })
  serveBridge(windows, desktop.route)
  app.once('will-quit', (event) => {
    event.preventDefault()
    void closeAndExit(desktop.close)
  })

  await app.whenReady()
  serveApp(join(here, '../renderer'), desktop.addonFile)
  installMenu(menuActions)
  windows.show()
  app.on('activate', () => windows.show())
}

void main()
