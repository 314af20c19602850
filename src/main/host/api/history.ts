import { isAbsolute } from 'node:path'
import type { InputOf } from '#core/contract/contract.ts'
import type {
  AgentHistory,
  ImportedSession,
  ImportOutcome,
  ImportReport,
  ImportStatus,
} from '#core/contract/history.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import { findFolder } from '../../system/files/folder.ts'
import { findCandidates, sizesOf } from '../history/import/discover.ts'
import { type AgentHome, findHomes, type HomeNeeds } from '../history/import/homes.ts'
import type { Importer } from '../history/import/importer.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'
import { unlessCancelled } from './unless-cancelled.ts'

/** The import that is under way, or else the last one, whichever client asked for it. */
export interface ImportTracker {
  status(): ImportStatus
  onChange(listener: (status: ImportStatus) => void): () => void
}

async function measure({ agent, account, home, folders }: AgentHome, signal: AbortSignal): Promise<AgentHistory> {
  const found = await Array.fromAsync(findCandidates(folders, signal))
  const sizes = await sizesOf(found.flatMap(({ candidates }) => candidates))
  return { agent, account, home, files: sizes.length, bytes: sizes.reduce((sum, size) => sum + size, 0) }
}

function outcomeOf({ sessions, ...rest }: ImportReport): ImportOutcome {
  const having = (status: ImportedSession['status']) => sessions.filter((each) => each.status === status).length
  return { ...rest, created: having('created'), updated: having('updated'), unchanged: having('unchanged') }
}

export function trackImports(importer: Importer): ImportTracker {
  const changed = createSignal<ImportStatus>()
  let status: ImportStatus = { state: 'none' }

  function setStatus(next: ImportStatus): void {
    status = next
    changed.emit(next)
  }
  importer.onProgress((progress) => setStatus({ state: 'running', ...progress }))
  importer.onFinish((report) => setStatus({ state: 'ended', ...outcomeOf(report) }))
  return { status: () => status, onChange: changed.subscribe }
}

export function historyHandlers(
  services: HomeNeeds & Pick<Services, 'importer' | 'store' | 'paths'>,
  imports: ImportTracker,
) {
  const { importer, store } = services

  async function pathsOf({
    agent,
    account,
    folder,
    paths = [],
    homes,
  }: InputOf<'importHistory'>): Promise<Result<string[]>> {
    if (folder !== undefined) {
      const found = await findFolder(folder, services.paths.home)
      return found.ok ? ok([found.value]) : found
    }
    if (agent !== undefined) {
      const folders = (await findHomes(services, homes)).find(
        (home) => home.agent === agent && home.account === account,
      )?.folders
      return folders?.length ? ok(folders) : fail('That agent has no history in its folder.')
    }
    // The host has another working folder than its client.
    return paths.every(isAbsolute) ? ok(paths) : fail('Refused: the paths of an import must be absolute.', 'invalid')
  }

  return {
    importStatus: () => ok(imports.status()),
    cancelImport: () => ok(importer.cancel()),

    async findHistory(_, { signal }) {
      const homes = await findHomes(services)
      return ok(await Promise.all(homes.map((home) => measure(home, signal))))
    },

    async importHistory(request, { signal }) {
      const chosen = await pathsOf(request)
      if (!chosen.ok) return chosen
      const report = importer.run(chosen.value, signal, request.homes)
      const ended = await unlessCancelled(report, signal)
      if (ended.ok) return ended
      // A stopped import still reports what it stored, but on a full disk it never gets that far.
      await store.unlessStalled(report)
      return store.problem() ? ended : ok(await report)
    },
  } satisfies Partial<Handlers>
}
