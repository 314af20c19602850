import type { AgentHistory, ImportOutcome, ImportStatus } from '#core/contract/history.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { findFolder } from '../../system/files/folder.ts'
import { findPlaces, sizesIn } from '../history/import/discover.ts'
import { type AgentHome, findHomes } from '../history/import/homes.ts'
import type { ImportedSession, ImportReport } from '../history/import/report.ts'
import type { Services } from '../services.ts'
import type { Send } from './api.ts'
import type { Handlers } from './handlers.ts'

/** The window's import goes on when its page is reloaded. Only `cancelImport` and a quit stop it. */
const NEVER = new AbortController().signal

async function measure({ agent, home, folders }: AgentHome): Promise<AgentHistory> {
  const sizes = await sizesIn(await Array.fromAsync(findPlaces(folders, NEVER)))
  return { agent, home, files: sizes.length, bytes: sizes.reduce((sum, size) => sum + size, 0) }
}

function outcomeOf({ sessions, ...rest }: ImportReport): ImportOutcome {
  const having = (status: ImportedSession['status']) => sessions.filter((each) => each.status === status).length
  return { ...rest, created: having('created'), updated: having('updated'), unchanged: having('unchanged') }
}

export function historyHandlers(services: Services, send: Send) {
  const { importer, paths } = services
  let status: ImportStatus = { state: 'none' }

  function show(next: ImportStatus): void {
    status = next
    send('importStatus', next)
  }
  importer.onProgress((progress) => show({ state: 'running', ...progress }))
  importer.onFinish((report) => show({ state: 'ended', ...outcomeOf(report) }))

  async function pathsOf(agent: string | undefined, folder: string | undefined): Promise<Result<string[]>> {
    if (folder !== undefined) {
      const found = await findFolder(folder, paths.home)
      return found.ok ? ok([found.value]) : found
    }
    if (agent === undefined) return ok([])
    const folders = (await findHomes(services)).find((home) => home.agent === agent)?.folders
    return folders?.length ? ok(folders) : fail('That agent has no history in its folder.')
  }

  return {
    findHistory: async () => ok(await Promise.all((await findHomes(services)).map(measure))),
    importStatus: () => ok(status),
    cancelImport: () => ok(importer.cancel()),
    async importHistory({ agent, folder }) {
      const chosen = await pathsOf(agent, folder)
      if (!chosen.ok) return chosen
      await importer.run(chosen.value, NEVER)
      return ok()
    },
  } satisfies Partial<Handlers>
}
