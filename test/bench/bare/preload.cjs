const { contextBridge, ipcRenderer } = require('electron')

contextBridge.exposeInMainWorld('pty', {
  run: (command, size) => ipcRenderer.send('run', command, size),
  onData: (listener) => ipcRenderer.on('data', (_, text) => listener(text)),
  acknowledge: (chars) => ipcRenderer.send('acknowledge', chars),
})
