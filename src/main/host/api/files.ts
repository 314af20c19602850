import { ok } from '#core/result.ts'
import { findFolder } from '../../system/files/folder.ts'
import { createKeyedQueue } from '../../system/keyed-queue.ts'
import { createFileFinder, listFiles, MAX_FILES } from '../projects/file-finder.ts'
import { keepUpload } from '../projects/files/uploads.ts'
import { type FileScope, locateFile, readViewedFile, saveViewedFile } from '../projects/files/workspace-files.ts'
import type { Handlers } from './handlers.ts'
import { onSession } from './on-session.ts'
import type { Services } from './services.ts'

export function fileHandlers({ sessions, catalog, paths }: Pick<Services, 'sessions' | 'catalog' | 'paths'>) {
  const on = onSession(sessions)
  const finder = createFileFinder(catalog.loginEnvironment)
  /** Of two windows that save the same version, the second must find it changed. */
  const saves = createKeyedQueue()

  /** Agents often give only the end of a path, and a program prints paths from the folder that it runs in. */
  async function locate(scope: FileScope, path: string): Promise<string | null> {
    const direct = await locateFile(scope, path)
    if (direct !== undefined) return direct
    const completed = await finder.complete(scope.folder, path)
    return (completed && (await locateFile(scope, completed))) || null
  }

  return {
    async findFiles({ folder, query }) {
      const found = await findFolder(folder, paths.home)
      return found.ok ? ok(await finder.find(found.value, query)) : found
    },

    listFiles: on(async ({ view }) => {
      const files = await listFiles(view().folder, await catalog.loginEnvironment())
      return ok({ paths: files, more: files.length >= MAX_FILES })
    }),

    locateFiles: on(async ({ view }, named) => ok(await Promise.all(named.paths.map((path) => locate(view(), path))))),

    readFile: on(async ({ view }, { path, known }) => {
      const file = await readViewedFile(view(), path)
      return file.ok && file.value.version === known ? ok(null) : file
    }),

    uploadFile: ({ name, base64 }) => keepUpload(paths, name, Buffer.from(base64, 'base64')),

    saveFile: on(({ view }, { path, text, version }) =>
      saves.run('', () => saveViewedFile(view(), path, text, version)),
    ),
  } satisfies Partial<Handlers>
}
