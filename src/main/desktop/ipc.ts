import { type IpcMainInvokeEvent, ipcMain } from 'electron'
import { CALL_CHANNEL } from '#core/contract/addresses.ts'
import { fail, type Result } from '#core/result.ts'
import { PAGE_URL } from './app-protocol.ts'
import type { MainWindow } from './window.ts'

/** Answers a call from the page. */
export type Answer = (name: unknown, input: unknown) => Promise<Result<unknown>>

export function answerCalls(window: MainWindow, answer: Answer): void {
  function isOurPage({ senderFrame }: IpcMainInvokeEvent): boolean {
    return (
      senderFrame !== null && senderFrame === window.current()?.webContents.mainFrame && senderFrame.url === PAGE_URL
    )
  }

  ipcMain.handle(CALL_CHANNEL, (event, name: unknown, input: unknown) => {
    if (!isOurPage(event)) return fail('Refused: the call did not come from Signalbox’s page.')
    return answer(name, input)
  })
}
