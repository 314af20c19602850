import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app, shell } from 'electron'
import { bundleAt } from '../bundle.ts'
import { parseArguments } from '../cli/arguments.ts'
import { appLog } from '../diagnostics/app-log.ts'
import { describeVersions } from '../diagnostics/system.ts'
import type { OpenRequest } from '../owner/requests.ts'
import { pathsFor } from '../paths.ts'
import { registerSchemes, serveApp } from './app-protocol.ts'
import { answerCalls } from './ipc.ts'
import { guardLeaving } from './leave.ts'
import { logCrashes } from './log-crashes.ts'
import { installMenu } from './menu.ts'
import { createOwner } from './owner.ts'
import { restrictPages } from './restrictions.ts'
import { serveSandbox } from './sandbox-protocol.ts'
import { createMainWindow } from './window.ts'

const here = import.meta.dirname

/** The launcher puts the user's arguments after `--`; a desktop entry passes them bare. */
function launchRequest(): OpenRequest {
  const divider = process.argv.indexOf('--')
  const own = divider >= 0 ? process.argv.slice(divider + 1) : app.isPackaged ? process.argv.slice(1) : []
  const invocation = parseArguments(own, process.cwd())
  return invocation.command === 'open' ? invocation.request : { type: 'open' }
}

/**
 * A runtime without its GL library (conda-forge's) loses three GPU processes before it draws in software, and a
 * window that opens in between may stay blank for good.
 */
function skipMissingGpu(): void {
  const missing = process.platform === 'linux' && !existsSync(join(dirname(process.execPath), 'libGLESv2.so'))
  if (missing) app.disableHardwareAcceleration()
}

async function main(): Promise<void> {
  const paths = pathsFor()
  appLog.open(paths)
  appLog.info(`Started ${describeVersions()}`)
  app.setName('Signalbox')
  // Windows shows notifications only under the id that the installer gave the shortcut.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.signalbox')
  app.setPath('userData', join(paths.data, 'profile'))
  registerSchemes()
  restrictPages()
  skipMissingGpu()

  const bundle = bundleAt(here)
  const window = createMainWindow({
    preload: join(here, '../preload/index.cjs'),
    icon: join(bundle.resources, 'icons/256x256.png'),
    placementFile: join(app.getPath('userData'), 'window.json'),
  })
  logCrashes(window)
  const owner = createOwner(paths, bundle, window, launchRequest())
  answerCalls(window, owner, bundle)
  const { quit } = guardLeaving(window, () => owner.api()?.atWork() ?? 0)

  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void owner
      .close()
      .then(
        () => appLog.info('Quit'),
        (error) => appLog.error('Closing failed', error),
      )
      .then(appLog.written)
      .finally(() => app.exit())
  })

  const ready = app.whenReady().then(() => {
    serveApp(join(here, '../renderer'), (url) => owner.api()?.fileAt(url))
    serveSandbox()
  })
  await Promise.all([owner.prepare(), ready])
  installMenu({
    run(command) {
      window.show()
      window.send('command', command)
    },
    quit,
    showLog: () => shell.showItemInFolder(paths.log),
  })
  window.show()
  app.on('activate', window.show)
}

void main()
