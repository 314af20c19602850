import { join } from 'node:path'
import { app, dialog, shell } from 'electron'
import { isWebLink } from '#core/links.ts'
import { fail, ok } from '#core/result.ts'
import type { DesktopOperation } from '../host/api/api.ts'
import type { Handlers } from '../host/api/handlers.ts'
import { fileNameOf, saveExport } from '../host/history/export/save.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Owner } from './owner.ts'
import type { MainWindow } from './window.ts'

export function desktopHandlers(window: MainWindow, owner: Owner, bundle: Bundle): Pick<Handlers, DesktopOperation> {
  return {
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
}
