import { app, dialog } from 'electron'
import type { Activity } from '#core/contract/contract.ts'
import { count } from '#core/text.ts'
import type { AppTray } from './tray.ts'
import type { Windows } from './windows.ts'

const DETAIL = 'Quitting stops the work. Every conversation is kept, and you can continue it after the next start.'

/** How often an app with no window looks whether it is still needed. */
const LOOK_MS = 2000

interface Reasons {
  /** Nothing, while there is no host. */
  activity(): Promise<Activity | undefined>
  /** Whether something has happened that the user has not seen. */
  hasUnseen(): boolean
}

function describeWork({ sessions, terminals, batches }: Activity): string | undefined {
  if (sessions > 0) return `${count(sessions, 'session')} ${sessions === 1 ? 'is' : 'are'} still at work.`
  if (terminals > 0) return `A command is still running in ${count(terminals, 'terminal')}.`
  return batches > 0 ? 'Workstreams are still running.' : undefined
}

/**
 * Gives the user's own Quit, which asks before it ends work. Any other quit (a signal, a logout) has nobody to answer,
 * and is never held up. The question is the system's, so that it also comes when a window hangs.
 */
export function createQuit(windows: Windows, activity: Reasons['activity']): () => Promise<void> {
  const quitting = new AbortController()
  let isAsking = false
  app.on('before-quit', () => quitting.abort())

  return async () => {
    const now = await activity()
    const work = now && describeWork(now)
    if (!work) return app.quit()
    if (isAsking) return
    isAsking = true
    try {
      const { response } = await dialog.showMessageBox(windows.show(), {
        type: 'question',
        message: `${work} Quit anyway?`,
        detail: DETAIL,
        buttons: ['Stop and quit', 'Keep working'],
        defaultId: 1,
        cancelId: 1,
        signal: quitting.signal,
      })
      if (response === 0) app.quit()
    } finally {
      isAsking = false
    }
  }
}

/** When the last window closes during work, the app stays in the tray until the work is over and has been seen. */
export function stayWhileNeeded(windows: Windows, tray: AppTray, { activity, hasUnseen }: Reasons): void {
  let timer: NodeJS.Timeout | undefined

  async function look(isInTray: boolean): Promise<void> {
    const now = await activity()
    if (windows.all().length > 0) return
    const isBusy = now !== undefined && now.sessions + now.terminals + now.batches + now.subcommands > 0
    const isNeeded = isBusy || (isInTray && hasUnseen())
    if (!isNeeded) return app.quit()
    tray.show()
    clearTimeout(timer)
    timer = setTimeout(look, LOOK_MS, true)
  }

  app.on('window-all-closed', () => {
    // There the Dock stands for an app with no window, which lives until it is quit.
    if (process.platform !== 'darwin') void look(false)
  })
  windows.onCreate(() => {
    clearTimeout(timer)
    tray.hide()
  })
}
