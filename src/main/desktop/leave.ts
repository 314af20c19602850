import { app, dialog } from 'electron'
import { count } from '#core/text.ts'
import type { MainWindow } from './window.ts'

const DETAIL = 'Quitting stops the work. Every conversation is kept, and goes on with your next message.'

/**
 * Asks before the user's own close or Quit ends work. Any other quit (a signal, a logout) has nobody to answer, and is
 * never held up. The question is the system's, so that a window that hangs can still be closed.
 */
export function guardLeaving(window: MainWindow, atWork: () => number): { quit(): Promise<void> } {
  const quitting = new AbortController()
  let asking = false

  async function quit(): Promise<void> {
    const busy = atWork()
    if (busy === 0) return app.quit()
    if (asking) return
    asking = true
    const { response } = await dialog
      .showMessageBox(window.show(), {
        type: 'question',
        message: `${count(busy, 'session')} ${busy === 1 ? 'is' : 'are'} still at work. Quit anyway?`,
        detail: DETAIL,
        buttons: ['Stop and quit', 'Keep working'],
        defaultId: 1,
        cancelId: 1,
        signal: quitting.signal,
      })
      .finally(() => {
        asking = false
      })
    if (response === 0) app.quit()
  }

  app.on('before-quit', () => quitting.abort())
  window.onCreate((created) => {
    // Windows logs out without `before-quit`.
    created.on('session-end', () => quitting.abort())
    created.on('close', (event) => {
      // On macOS the agents go on without a window.
      if (quitting.signal.aborted || process.platform === 'darwin' || atWork() === 0) return
      event.preventDefault()
      void quit()
    })
  })

  return { quit }
}
