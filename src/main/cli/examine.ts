import type { AddonInfo } from '#core/addons/addon.ts'
import type { AgentInfo } from '#core/agent.ts'
import { BUILDER } from '#core/builder.ts'
import type { SandboxChoice } from '#core/sandbox/choice.ts'
import { openAddons } from '../host/agents/addons/addons.ts'
import { createCatalog } from '../host/agents/catalog.ts'
import { databaseSize } from '../host/history/disk-usage.ts'
import type { Environment } from '../host/processes/environment.ts'
import { findExecutable, probeVersion } from '../host/processes/executable.ts'
import { checkSandbox } from '../host/processes/sandbox/support.ts'
import { openReader } from '../host/store/reader.ts'
import type { Bundle } from '../system/bundle.ts'
import { recentErrors } from '../system/diagnostics/log-file.ts'
import type { Redactor } from '../system/diagnostics/redactor.ts'
import { describeDesktop, sandboxWarning } from '../system/diagnostics/system.ts'
import type { Paths } from '../system/paths.ts'
import { openSettings } from '../system/settings/settings-file.ts'

/** Enough to show what led up to a failure. The file has the rest. */
const RECENT_ERRORS = 5

/** What `doctor` reports. These names are public. */
export interface Examination {
  desktop?: string
  program: string
  git: string | null
  /** `problem` says what is missing, if agents cannot be confined here. */
  sandbox: { setting: SandboxChoice; works: boolean; problem?: string }
  settings: string
  data: string
  /** `sessions` is `null` if the database cannot be read. */
  database: { bytes: number; sessions: number | null }
  log: string
  agents: ({ type: string } & Pick<AgentInfo, 'name' | 'install'> & AgentInfo['availability'])[]
  addons: Pick<AddonInfo, 'id' | 'version' | 'enabled' | 'trusted'>[]
  recentErrors: string[]
  warnings: string[]
  problems: string[]
}

async function gitVersion(env: Environment): Promise<string | null> {
  const git = await findExecutable('git', env)
  const version = git.ok ? await probeVersion(git.value, env) : git
  return version.ok ? version.value : null
}

async function examineDatabase(paths: Paths) {
  const bytes = await databaseSize(paths)
  const reader = openReader(paths.database)
  if (!reader.ok) return { bytes, sessions: null, problem: reader.error }
  try {
    return { bytes, sessions: reader.value.sessions().length }
  } finally {
    reader.value.close()
  }
}

/**
 * Gathers what a bug report needs, and shows `redactor` the secrets that it meets. A problem is anything broken, or
 * having no installed agent at all. Missing one among several is ordinary.
 */
export async function examine(paths: Paths, bundle: Bundle, redactor: Redactor): Promise<Examination> {
  const settings = await openSettings(paths.settings)
  const addons = await openAddons(paths, settings, { compile: true })
  const catalog = createCatalog(settings, bundle, addons)
  const [login] = await Promise.all([catalog.loginEnvironment(), catalog.checkOnce()])
  settings.close()
  redactor.learn(login)
  for (const { env } of Object.values(settings.current().agents)) redactor.learn(env)
  const { problem: unreadable, ...database } = await examineDatabase(paths)

  const agents = catalog.list()
  const problems = [settings.problem(), catalog.problem(), unreadable].filter((problem) => problem !== undefined)
  for (const { id, enabled, errors } of addons.list()) {
    if (enabled) problems.push(...errors.map((error) => `Addon ${id}: ${error}`))
  }
  const usable = agents.some(
    ({ id, install, availability }) =>
      (install || id === BUILDER || catalog.declared(id)) && availability.state === 'found' && !availability.problem,
  )
  if (!usable) problems.push('No working coding agent was found. Install one, or set its path in settings.')

  const support = await checkSandbox(login, bundle)
  const setting = settings.current().sandbox
  if (!support.ok && setting === 'always')
    problems.push('No agent can start: “sandbox” is “always”, and it cannot work.')

  return {
    sandbox: { setting, works: support.ok, problem: support.ok ? undefined : support.error },
    desktop: describeDesktop(),
    program: process.execPath,
    git: await gitVersion(login),
    settings: paths.settings,
    data: paths.data,
    database,
    log: paths.log,
    agents: agents.map(({ id, name, availability, install }) => ({ type: id, name, ...availability, install })),
    addons: addons.list().map(({ id, version, enabled, trusted }) => ({ id, version, enabled, trusted })),
    recentErrors: await recentErrors(paths.log, RECENT_ERRORS),
    warnings: [sandboxWarning()].filter((warning) => warning !== undefined),
    problems,
  }
}
