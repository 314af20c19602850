import operationNames from 'virtual:operation-names'
import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CALL_CHANNEL, EVENT_CHANNEL } from '#core/contract/addresses.ts'
import { fail, ok, type Result } from '#core/result.ts'

const calls = operationNames.map((name) => [name, (input: unknown) => ipcRenderer.invoke(CALL_CHANNEL, name, input)])

function on(wanted: unknown, listener: (payload: unknown) => void): () => void {
  // The listener never sees Electron's event object, which leads to `ipcRenderer`.
  const relay = (_: unknown, name: unknown, payload: unknown) => name === wanted && listener(payload)
  ipcRenderer.on(EVENT_CHANNEL, relay)
  return () => void ipcRenderer.off(EVENT_CHANNEL, relay)
}

/** Only a file that the user handed to the page has a path: one that a script makes has none. */
function pathOfDropped(file: unknown): Result<string> {
  if (!(file instanceof File)) return fail('Refused: malformed call to pathOfDropped.')
  const path = webUtils.getPathForFile(file)
  return path ? ok(path) : fail('That is not on disk. Drag a folder from your file manager.')
}

contextBridge.exposeInMainWorld('signalbox', { ...Object.fromEntries(calls), on, pathOfDropped })
