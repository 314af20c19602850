import { ok, type Result } from '#core/result.ts'
import { type Catalog, createCatalog } from './agents/catalog.ts'
import { loadModels, type Models } from './agents/models.ts'
import type { Bundle } from './bundle.ts'
import type { Paths } from './paths.ts'
import { createSessions, type Sessions } from './sessions/sessions.ts'
import { openSettings, type SettingsFile } from './settings/settings-file.ts'
import { openStore, type Store } from './store/store.ts'
import { createShells, type Shells } from './terminals/shells.ts'

/** What the owner of the data folder runs, with or without a window. */
export interface Services {
  paths: Paths
  store: Store
  settings: SettingsFile
  catalog: Catalog
  models: Models
  sessions: Sessions
  shells: Shells
  /** Ends every process, then commits what they left. */
  close(): Promise<void>
}

/** The caller must hold the lock on the data folder. */
export async function startServices(paths: Paths, bundle: Bundle): Promise<Result<Services>> {
  const opened = await openStore(bundle.script('store-worker'), paths.database)
  if (!opened.ok) return opened
  const store = opened.value
  const stored = await store.read('sessions')
  if (!stored.ok) {
    await store.close()
    return stored
  }
  const [settings, models] = await Promise.all([openSettings(paths.settings), loadModels(store)])
  const catalog = createCatalog(settings, bundle)
  const shells = createShells(catalog.loginEnvironment)
  const sessions = createSessions(stored.value, { shells, store, catalog, models, settings, paths, bundle })

  return ok({
    paths,
    store,
    settings,
    catalog,
    models,
    sessions,
    shells,
    async close() {
      settings.close()
      await sessions.close()
      await store.close()
    },
  })
}
