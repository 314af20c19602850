import { join, resolve } from 'node:path'
import { app, type BrowserWindow, dialog, shell } from 'electron'
import type { DesktopOperation, InputOf, ReplyOf } from '#core/contract/contract.ts'
import { hostOf, withoutHost } from '#core/hosts.ts'
import { isWebLink } from '#core/links.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { FILE_TYPES, fileNameOf, saveExport } from '../host/history/export/save.ts'
import { type LoginEnvironment, readLoginEnvironment } from '../host/processes/environment.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import type { HostLink } from './host-link.ts'
import { moveHandlers } from './moves.ts'
import { openInEditor } from './open-in-editor.ts'
import type { Pages } from './pages.ts'
import { cancelPick, capture, findPreview, pickElement } from './previews.ts'
import type { Windows } from './windows.ts'

const GONE = 'That session is gone.'

interface Caller {
  window: BrowserWindow
  link: HostLink
}

/** `boot` is apart, since it is what makes the link. */
export type DesktopHandlers = {
  [Name in Exclude<DesktopOperation, 'boot'>]: (input: InputOf<Name>, caller: Caller) => Promise<Result<ReplyOf<Name>>>
}

/** The operations that need this machine's screen. */
export function desktopHandlers(windows: Windows, pages: Pages, paths: Paths, bundle: Bundle): DesktopHandlers {
  let login: Promise<LoginEnvironment> | undefined

  return {
    ...moveHandlers(),

    async newWindow({ session }) {
      pages.setSession(windows.open(), session)
      return ok()
    },

    async pickFolder(_, { window }) {
      const picked = await dialog.showOpenDialog(window, { properties: ['openDirectory', 'createDirectory'] })
      return ok(picked.filePaths[0] ?? null)
    },

    async openLink({ url }) {
      if (!isWebLink(url)) return fail('Only web and mail links can be opened.')
      await shell.openExternal(url)
      return ok()
    },

    async openFile({ session, path, line = 1 }, { link }) {
      const folder = link.sessions.get(session)?.folder
      if (folder === undefined) return fail(GONE, 'not-found')
      const host = hostOf(session)
      if (host) return fail(`That file is on ${host}, where your editor cannot reach. Open it under Files.`)
      login ??= readLoginEnvironment()
      return openInEditor(resolve(folder, path), line, link.appState().settings.editor, (await login).env)
    },

    async sshNames() {
      const { readSshNames } = await import('../client/remote/ssh-names.ts')
      return ok(await readSshNames(paths.home))
    },

    async connectHost({ name, installNode }, { link }) {
      const host = link.others.fleet()?.get(name)
      return host ? ok(host.tryNow({ installNode })) : fail(`There is no host ${name}.`, 'not-found')
    },

    async withdrawMessage({ session, message }, { link }) {
      return link.others.fleet()?.hostOf(session)?.messages.withdraw(message) ?? fail(GONE, 'not-found')
    },

    async capturePreview({ page }, { window }) {
      const preview = findPreview(window, page)
      return preview.ok ? capture(preview.value) : preview
    },

    async pickElement({ page }, { window }) {
      const preview = findPreview(window, page)
      return preview.ok ? pickElement(preview.value) : preview
    },

    async cancelPick({ page }, { window }) {
      const preview = findPreview(window, page)
      return preview.ok ? ok(cancelPick(preview.value)) : preview
    },

    async exportSession({ session, format }, { window, link }) {
      const title = link.sessions.get(session)?.title
      if (title === undefined) return fail(GONE, 'not-found')
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(app.getPath('downloads'), fileNameOf(title, format)),
        filters: [FILE_TYPES[format]],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      })
      if (canceled) return ok(null)
      const host = link.others.fleet()?.hostOf(session)
      const saved = await (host
        ? host.saveExport(withoutHost(session), format, filePath)
        : saveExport(bundle, session, format, filePath))
      return saved.ok ? ok(filePath) : saved
    },
  }
}
