// xterm.js on node-pty, with only the flow control that its guide asks for: without it, xterm throws output away.
import { join } from 'node:path'
import { ipcMain } from 'electron'
import { spawn } from 'node-pty'
import { openWindow } from './open-window.mjs'

const PAUSE_CHARS = 100_000
const RESUME_CHARS = 20_000

ipcMain.on('run', ({ sender }, command, size) => {
  const pty = spawn('/bin/sh', ['-c', command], size)
  let owed = 0
  pty.onData((text) => {
    sender.send('data', text)
    owed += text.length
    if (owed > PAUSE_CHARS) pty.pause()
  })
  ipcMain.removeAllListeners('acknowledge').on('acknowledge', (_, chars) => {
    owed -= chars
    if (owed < RESUME_CHARS) pty.resume()
  })
})

openWindow('terminal.html', { preload: join(import.meta.dirname, 'preload.cjs') })
