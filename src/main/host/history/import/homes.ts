import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Paths } from '../../../system/paths.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import { accountsIn } from '../../agents/accounts/folders.ts'
import type { Catalog } from '../../agents/catalog.ts'
import { historyHome } from '../../agents/history-home.ts'
import { childEnvironment } from '../../processes/environment.ts'
import { SOURCES } from './sources.ts'

export interface HomeNeeds {
  catalog: Catalog
  settings: SettingsFile
  paths: Paths
}

export interface AgentHome {
  agent: string
  /** Missing for the agent's default account. */
  account?: string
  home: string
  /** Those of its folders of conversations that exist. */
  folders: string[]
}

/** Folders by the name of the variable that holds them, such as `CODEX_HOME`. */
export type HomeVariables = Record<string, string>

/**
 * Where each agent keeps its history when Signalbox starts it. The agent itself need not be installed any more.
 * `given` takes the place of what the host's own environment says.
 */
export async function findHomes(
  { catalog, settings, paths }: HomeNeeds,
  given: HomeVariables = {},
): Promise<AgentHome[]> {
  const login = { ...(await catalog.loginEnvironment()), ...given }
  return SOURCES.flatMap(({ agent, folders, home: place }) => {
    if (!place || !folders) return []
    const env = childEnvironment(login, { ...settings.current().agents[agent]?.env })
    const home = historyHome({ home: place }, { env, folder: paths.home, home: paths.home })
    const named = accountsIn(settings.current(), paths.home).filter((account) => account.agent === agent)
    const homes = [{ home }, ...named.map(({ name, folder }) => ({ account: name, home: folder }))]
    const existingIn = (top: string) => folders.map((name) => join(top, name)).filter((folder) => existsSync(folder))
    return homes.map((each) => ({ ...each, agent, folders: existingIn(each.home) }))
  }).sort((a, b) => a.agent.localeCompare(b.agent))
}
