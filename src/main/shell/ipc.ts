import { join } from 'node:path'
import { app, dialog, type IpcMainInvokeEvent, ipcMain, shell } from 'electron'
import { CALL_CHANNEL } from '#core/ipc/addresses.ts'
import { isWebLink } from '#core/links.ts'
import { fail, ok } from '#core/result.ts'
import type { DesktopOperation } from '../api/api.ts'
import { dispatchCall, type Handlers } from '../api/handlers.ts'
import type { Bundle } from '../bundle.ts'
import { fileNameOf, saveExport } from '../export/save.ts'
import { PAGE_URL } from './app-protocol.ts'
import type { Owner } from './owner.ts'
import type { MainWindow } from './window.ts'

export function answerCalls(window: MainWindow, owner: Owner, bundle: Bundle): void {
  const desktop: Pick<Handlers, DesktopOperation> = {
    boot: owner.boot,
    async pickFolder() {
      const parent = window.current()
      const picked =
        parent && (await dialog.showOpenDialog(parent, { properties: ['openDirectory', 'createDirectory'] }))
      return ok(picked?.filePaths[0] ?? null)
    },
    async exportSession({ session, format }) {
      const [parent, title] = [window.current(), owner.api()?.titleOf(session)]
      if (!parent || title === undefined) return fail('That session is gone.')
      const { canceled, filePath } = await dialog.showSaveDialog(parent, {
        defaultPath: join(app.getPath('downloads'), fileNameOf(title, format)),
        filters: [{ name: format === 'md' ? 'Markdown' : 'JSON', extensions: [format] }],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      })
      if (canceled) return ok(null)
      const saved = await saveExport(bundle, session, format, filePath)
      return saved.ok ? ok(filePath) : saved
    },
    openLink: async ({ url }) =>
      isWebLink(url) ? ok(await shell.openExternal(url)) : fail('Only web and mail links can be opened.'),
  }

  function isOurPage({ senderFrame }: IpcMainInvokeEvent): boolean {
    return (
      senderFrame !== null && senderFrame === window.current()?.webContents.mainFrame && senderFrame.url === PAGE_URL
    )
  }

  ipcMain.handle(CALL_CHANNEL, (event, name: unknown, input: unknown) => {
    if (!isOurPage(event)) return fail('Refused: the call did not come from Signalbox’s page.')
    return dispatchCall({ ...owner.handlers(), ...desktop }, name, input)
  })
}
