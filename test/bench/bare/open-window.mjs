import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app, BrowserWindow } from 'electron'

export function openWindow(page, webPreferences) {
  // As Signalbox does. Without it, a runtime with no GL library would make the baseline slower.
  if (!existsSync(join(dirname(process.execPath), 'libGLESv2.so'))) app.disableHardwareAcceleration()
  app.whenReady().then(() => {
    new BrowserWindow({ width: 1440, height: 900, webPreferences }).loadFile(join(import.meta.dirname, page))
  })
}
