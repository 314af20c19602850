import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { app, nativeTheme, shell } from 'electron'
import { CHROMIUM_SWITCH } from '../cli/chromium-switch.ts'
import { bundleAt } from '../system/bundle.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import { describeVersions } from '../system/diagnostics/system.ts'
import { pathsFor } from '../system/paths.ts'
import { registerSchemes, serveApp } from './app-protocol.ts'
import type { Backend } from './backend.ts'
import { type Answer, answerCalls } from './ipc.ts'
import { startWith, takeLastView } from './last-view.ts'
import { guardLeaving } from './leave.ts'
import { logCrashes } from './log-crashes.ts'
import { installMenu } from './menu.ts'
import { restrictPages } from './restrictions.ts'
import { serveSandbox } from './sandbox-protocol.ts'
import { createMainWindow } from './window.ts'

const here = import.meta.dirname

/** A page that is slower than this to draw the last view is not waited for. */
const PAGE_DEADLINE_MS = 2000

/** The launcher puts the user's arguments after `--`; a desktop entry passes them bare. */
function ownArguments(): string[] {
  const divider = process.argv.indexOf('--')
  return divider >= 0 ? process.argv.slice(divider + 1) : app.isPackaged ? process.argv.slice(1) : []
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
  let owner: Backend['owner'] | undefined
  const { quit } = guardLeaving(window, () => owner?.api()?.atWork() ?? 0)

  const args = ownArguments()
  const backend = Promise.withResolvers<Backend>()
  const answer: Answer = async (name, input) => (await backend.promise).answer(name, input)
  const last = args.every((word) => CHROMIUM_SWITCH.test(word)) ? takeLastView(paths) : undefined
  const early = last && startWith(last.view, answer)
  answerCalls(window, early?.answer ?? answer)

  async function startBackend(): Promise<void> {
    const created = (await import('./backend.ts')).createBackend(paths, bundle, window, args)
    owner = created.owner
    backend.resolve(created)
    // The owner takes the lock again in this same task.
    last?.release()
    await owner.prepare()
  }

  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void Promise.resolve(owner?.close())
      .then(
        () => appLog.info('Quit'),
        (error) => appLog.error('Closing failed', error),
      )
      .then(appLog.written)
      .finally(() => app.exit())
  })

  const ready = app.whenReady().then(() => {
    serveApp(join(here, '../renderer'), (url) => owner?.api()?.fileAt(url))
    serveSandbox()
  })
  await Promise.all([early ? undefined : startBackend(), ready])
  if (last) nativeTheme.themeSource = last.view.app.settings.theme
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
  if (!early) return
  // Loading blocks this thread, which serves the page's files, and takes the cores that its first frame needs.
  await Promise.race([early.drawn, delay(PAGE_DEADLINE_MS)])
  await startBackend()
}

void main()
