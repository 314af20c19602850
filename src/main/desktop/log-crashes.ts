import { app } from 'electron'
import { appLog } from '../system/diagnostics/app-log.ts'
import type { Windows } from './windows.ts'

/** Chromium's note that a list which measures its rows needed one more frame. */
const HARMLESS = /^(?:Uncaught )?ResizeObserver loop/

/** Notes in the log file what fails in Electron's processes. */
export function logCrashes(windows: Windows): void {
  // Electron's default is a modal box, which would freeze main and every agent's output behind it.
  process.on('uncaughtException', (error) => {
    console.error(error)
    appLog.error('Uncaught in main', error)
  })
  process.on('unhandledRejection', (reason) => {
    console.error(reason)
    appLog.error('Unhandled in main', reason)
  })
  app.on('child-process-gone', (_, { type, reason, exitCode }) => {
    if (reason !== 'clean-exit') appLog.error(`The ${type} process is gone (${reason}, code ${exitCode})`)
  })
  windows.onCreate(({ webContents: page }) => {
    page.on('render-process-gone', (_, { reason, exitCode }) => {
      if (reason !== 'clean-exit') appLog.error(`The window’s process is gone (${reason}, code ${exitCode})`)
    })
    page.on('console-message', ({ level, message, frame, sourceId, lineNumber }) => {
      // What a parser prints is the user's own.
      if (level === 'error' && frame === page.mainFrame && !HARMLESS.test(message))
        appLog.error(`In the window: ${message}\nat ${sourceId}:${lineNumber}`)
    })
  })
}
