import { type BrowserWindow, ipcMain } from 'electron'
import { CALL_CHANNEL } from '#core/contract/addresses.ts'
import { fail, type Reply } from '#core/result.ts'
import { PAGE_URL } from './app-protocol.ts'
import type { Windows } from './windows.ts'

/** Answers a call from a page. */
export type Router = (window: BrowserWindow, name: unknown, input: unknown) => Promise<Reply<unknown>>

/** Takes calls from the top frame of our own windows, and from nothing else. */
export function serveBridge(windows: Windows, route: Router): void {
  ipcMain.handle(CALL_CHANNEL, ({ senderFrame }, name: unknown, input: unknown) => {
    const window = windows.all().find(({ webContents }) => webContents.mainFrame === senderFrame)
    if (window && senderFrame?.url === PAGE_URL) return route(window, name, input)
    return fail('Refused: the call did not come from Signalbox’s page.', 'forbidden')
  })
}
