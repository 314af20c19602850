import { join, resolve } from 'node:path'
import type { HistoryHome } from '#adapters/definition.ts'
import type { Environment } from '../processes/environment.ts'

/** What an agent is started with. */
export interface Surroundings {
  env: Environment
  folder: string
  home: string
}

/** The folder in which an agent keeps its own history. */
export function historyHome({ home }: { home: HistoryHome }, where: Surroundings): string {
  const outer = where.env[home.variable] || join(where.env.HOME ?? where.home, home.fallback)
  return resolve(where.folder, outer, home.inner ?? '')
}
