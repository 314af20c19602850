import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { childEnvironment } from '../../processes/environment.ts'
import type { BaseServices } from '../../services.ts'
import { historyHome } from '../../sessions/handoff/history-file.ts'
import { SOURCES } from './sources.ts'

export type HomeServices = Pick<BaseServices, 'catalog' | 'settings' | 'paths'>

export interface AgentHome {
  agent: string
  home: string
  /** Those of its folders of conversations that exist. */
  folders: string[]
}

/** Where each agent keeps its history when Signalbox starts it. The agent itself need not be installed any more. */
export async function findHomes({ catalog, settings, paths }: HomeServices): Promise<AgentHome[]> {
  const login = await catalog.loginEnvironment()
  return SOURCES.flatMap(({ agent, folders }) => {
    const history = catalog.adapterOf(agent)?.ownTerminal?.history
    if (!history || !folders) return []
    const env = childEnvironment(login, { ...settings.current().agents[agent]?.env })
    const home = historyHome(history, { env, folder: paths.home, home: paths.home })
    return { agent, home, folders: folders.map((name) => join(home, name)).filter((folder) => existsSync(folder)) }
  }).sort((a, b) => a.agent.localeCompare(b.agent))
}
