import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { dialog } from 'electron'
import { appLog } from '../system/diagnostics/app-log.ts'
import { watchForHang } from './hang-watch.ts'
import type { MainWindow } from './window.ts'

/** Sooner than a person would give up and kill the app. */
const NOTE_AFTER_SECONDS = 2
/** Longer than honest work blocks the page on a busy machine. "Wait" is asked again after as long. */
const ASK_AFTER_SECONDS = 8

const DETAIL = 'An addon may be the cause. Safe mode loads no addons, so that you can disable it. Nothing is lost.'

interface Addons {
  /** Whether any addon's code is meant to run in the window. */
  haveWindowCode(): boolean
  enterSafeMode(): void
}

/** Offers safe mode when the window hangs or crashes. The question is the system's, since the page cannot ask it. */
export function createRescue(dataFolder: string, window: MainWindow, addons: Addons) {
  /** Exists while the window hangs, so that the next launch knows how this one ended. */
  const note = join(dataFolder, 'window-hung')
  let crashed = false
  let hung = false
  let asking: AbortController | undefined
  let offering: Promise<void> | undefined

  async function ask(message: string, refusal: string, signal?: AbortSignal): Promise<boolean> {
    const parent = window.current()
    if (!parent) return false
    const buttons = ['Use safe mode', refusal]
    const options = { type: 'warning' as const, message, detail: DETAIL, buttons, defaultId: 0, cancelId: 1, signal }
    const accepted = (await dialog.showMessageBox(parent, options)).response === 0
    if (accepted) addons.enterSafeMode()
    return accepted
  }

  /** The window reloads a page that has crashed. */
  function replaceHungPage(): void {
    if (hung) window.current()?.webContents.forcefullyCrashRenderer()
  }

  async function offerDuringHang(): Promise<void> {
    asking = new AbortController()
    const accepted = await ask('The window is not responding.', 'Wait', asking.signal).finally(() => {
      asking = undefined
    })
    if (accepted) replaceHungPage()
  }

  async function offerAfterTrouble(): Promise<void> {
    const trouble = crashed ? 'The window crashed.' : existsSync(note) && 'The window stopped responding last time.'
    if (trouble && addons.haveWindowCode()) await ask(trouble, 'Load addons')
    crashed = false
    rmSync(note, { force: true })
  }

  window.onCreate((created) => {
    created.webContents.on('render-process-gone', (_, { reason }) => {
      crashed = reason !== 'clean-exit'
    })
    watchForHang(created.webContents, addons.haveWindowCode, (seconds) => {
      hung = seconds > 0
      if (!hung) {
        asking?.abort()
        if (!offering) rmSync(note, { force: true })
      } else if (seconds === NOTE_AFTER_SECONDS) {
        appLog.error('The window stopped responding')
        writeFileSync(note, '')
      } else if (seconds % ASK_AFTER_SECONDS === 0 && !asking) void offerDuringHang()
    })
  })

  return {
    replaceHungPage,

    /** A page loads addons once it has booted, so the boot waits for the answer. */
    beforeBoot(): Promise<void> {
      offering ??= offerAfterTrouble().finally(() => {
        offering = undefined
      })
      return offering
    },
  }
}
