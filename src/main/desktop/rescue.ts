import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { type BrowserWindow, dialog } from 'electron'
import type { AddonInfo } from '#core/addons/addon.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import { watchForHang } from './hang-watch.ts'
import type { Windows } from './windows.ts'

/** Sooner than a person would give up and kill the app. */
const NOTE_AFTER_SECONDS = 2
/** Longer than honest work blocks the page on a busy machine. "Wait" is asked again after as long. */
const ASK_AFTER_SECONDS = 8

/** A page that is busy outside JavaScript does not say where it is. */
const STACK_WAIT_MS = 1000

const ADVICE = 'Safe mode loads no addons, so that you can disable it. Nothing is lost.'

interface Addons {
  /** Those whose code is meant to run in the window. */
  withWindowCode(): AddonInfo[]
  enterSafeMode(): Promise<unknown>
}

export interface Rescue {
  /** A window reloads a page that has crashed, so crashing those that hang replaces them. */
  replaceHungPages(): void
  /** A page loads addons once it has booted, so the boot waits for the answer. */
  beforeBoot(window: BrowserWindow): Promise<void>
}

/** Offers safe mode when a window hangs or crashes. The question is the system's, since the page cannot ask it. */
export function createRescue(dataFolder: string, windows: Windows, addons: Addons): Rescue {
  /** Exists while a window hangs, so that the next launch knows how this one ended. It has the id of the addon. */
  const note = join(dataFolder, 'window-hung')
  const hung = new Set<BrowserWindow>()
  let crashed = false
  let asking: AbortController | undefined
  let offering: Promise<void> | undefined

  const haveWindowCode = () => addons.withWindowCode().length > 0

  /** Notes the addon whose script is innermost in the calls of a page that hangs. */
  async function noteCulprit(window: BrowserWindow): Promise<void> {
    const asked = window.webContents.mainFrame.collectJavaScriptCallStack().catch(() => '')
    const stack = await Promise.race([asked, delay(STACK_WAIT_MS, '')])
    const id = /\/addons\/([^/\s]+)\//.exec(stack ?? '')?.[1]
    if (id && hung.has(window)) writeFileSync(note, id)
  }

  function describeCause(): string {
    const id = existsSync(note) ? readFileSync(note, 'utf8') : ''
    const all = addons.withWindowCode()
    const culprit = all.find((addon) => addon.id === id)
    if (culprit) return `It was running code of the addon “${culprit.name}”.`
    const names = all.map(({ name }) => `“${name}”`).join(', ')
    return `An addon may be the cause${names && `: ${names}`}.`
  }

  async function ask(window: BrowserWindow, message: string, refusal: string, signal?: AbortSignal): Promise<boolean> {
    const buttons = ['Use safe mode', refusal]
    const detail = `${describeCause()} ${ADVICE}`
    const options = { type: 'warning' as const, message, detail, buttons, defaultId: 0, cancelId: 1, signal }
    const accepted = (await dialog.showMessageBox(window, options)).response === 0
    if (accepted) await addons.enterSafeMode()
    return accepted
  }

  function replaceHungPages(): void {
    for (const window of hung) window.webContents.forcefullyCrashRenderer()
  }

  async function offerDuringHang(window: BrowserWindow): Promise<void> {
    asking = new AbortController()
    const accepted = await ask(window, 'The window is not responding.', 'Wait', asking.signal).finally(() => {
      asking = undefined
    })
    if (accepted) replaceHungPages()
  }

  async function offerAfterTrouble(window: BrowserWindow): Promise<void> {
    const trouble = crashed ? 'The window crashed.' : existsSync(note) && 'The window stopped responding last time.'
    if (trouble && haveWindowCode()) await ask(window, trouble, 'Load addons')
    crashed = false
    rmSync(note, { force: true })
  }

  function onSilence(window: BrowserWindow, seconds: number): void {
    if (seconds === 0) {
      hung.delete(window)
      if (hung.size > 0) return
      asking?.abort()
      if (!offering) rmSync(note, { force: true })
      return
    }
    hung.add(window)
    if (seconds === NOTE_AFTER_SECONDS) {
      appLog.error('The window stopped responding')
      writeFileSync(note, '')
      void noteCulprit(window)
    } else if (seconds % ASK_AFTER_SECONDS === 0 && !asking) {
      void offerDuringHang(window)
    }
  }

  windows.onCreate((window) => {
    window.webContents.on('render-process-gone', (_, { reason }) => {
      crashed = reason !== 'clean-exit'
    })
    window.on('closed', () => hung.delete(window))
    watchForHang(window.webContents, haveWindowCode, (seconds) => onSilence(window, seconds))
  })

  return {
    replaceHungPages,

    beforeBoot(window) {
      offering ??= offerAfterTrouble(window).finally(() => {
        offering = undefined
      })
      return offering
    },
  }
}
