import { join } from 'node:path'
import type { AppState } from '#core/contract/contract.ts'
import { withHiddenValues, withStoredValues } from '#core/hidden-values.ts'
import { ok } from '#core/result.ts'
import { checkSandbox } from '../processes/sandbox/support.ts'
import { isOfInterest } from '../projects/projects.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

export type AppSources = Pick<
  Services,
  'store' | 'settings' | 'catalog' | 'accounts' | 'meters' | 'models' | 'projects' | 'rules' | 'addons' | 'paths'
>

export function appStateOf(sources: AppSources): AppState {
  const { store, settings, catalog, accounts, meters, models, projects, rules, addons, paths } = sources
  const problems = [store.problem(), store.warning(), settings.problem(), catalog.problem(), accounts.problem()]
  return {
    agents: catalog
      .list()
      .map((agent) => ({ ...agent, models: models.of(agent.id), defaultModel: models.defaultOf(agent.id) })),
    accounts: accounts.list(),
    meters: meters.list(),
    settings: withHiddenValues(settings.current()),
    settingsFile: paths.settings,
    projects: projects.list().filter(isOfInterest),
    rules: rules.list(),
    addons: addons.list(),
    addonsFolder: join(paths.config, 'addons'),
    safeMode: addons.safeMode(),
    home: paths.home,
    problems: problems.filter((problem) => problem !== undefined),
  }
}

/** Settings and the catalog of agents. */
export function appHandlers({ settings, catalog, bundle }: Pick<Services, 'settings' | 'catalog' | 'bundle'>) {
  return {
    setTheme: ({ theme }) => settings.update(['theme'], theme),
    setSandbox: ({ choice }) => settings.update(['sandbox'], choice),
    setEditor: ({ command }) => settings.update(['editor'], command.trim() || undefined),
    setOpenFilesIn: ({ place }) => settings.update(['openFilesIn'], place),
    setScreenReader: ({ on }) => settings.update(['screenReader'], on),
    setIdleMinutes: ({ minutes }) => settings.update(['idleMinutes'], minutes),

    async sandboxProblem() {
      const checked = await checkSandbox(await catalog.loginEnvironment(), bundle)
      return ok(checked.ok ? null : checked.error)
    },

    async checkAgents({ again }) {
      if (again) await catalog.check()
      else await catalog.checkOnce()
      return ok()
    },

    configureAgent({ agent, settings: edited }) {
      const own = withStoredValues(edited, settings.current().agents[agent])
      if (!own.ok) return own
      const isEmpty = Object.values(own.value).every((value) => value === undefined)
      return settings.update(['agents', agent], isEmpty ? undefined : own.value)
    },
  } satisfies Partial<Handlers>
}
