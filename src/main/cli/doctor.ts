import type { AgentInfo } from '#core/agent.ts'
import { openAddons } from '../addons/addons.ts'
import { createCatalog } from '../agents/catalog.ts'
import type { Bundle } from '../bundle.ts'
import type { Paths } from '../paths.ts'
import { openSettings } from '../settings/settings-file.ts'
import { openReader } from '../store/reader.ts'
import { VERSION } from './arguments.ts'
import { FAILURE, plain, print, printJson } from './output.ts'

type Agent = Omit<AgentInfo, 'models'>

function describe({ id, name, availability, install }: Agent): string[] {
  const title = `${name} (${id})`
  if (availability.state === 'found') {
    const { path, version, problem } = availability
    return problem
      ? [`! ${title}: ${path}`, `    ${problem}`]
      : [`✓ ${title}: ${[version, path].filter(Boolean).join(', ')}`]
  }
  const searched = availability.state === 'missing' ? availability.searched : []
  return [
    `✗ ${title}: not found`,
    `    Looked in: ${searched.join(', ')}`,
    ...(install ? [`    Install: ${install.command}`] : []),
  ]
}

/** A finding is anything broken, or having no installed agent at all. Missing one among several is ordinary. */
export async function doctor(paths: Paths, bundle: Bundle, json: boolean): Promise<number> {
  const settings = await openSettings(paths.settings)
  const addons = await openAddons(paths, settings, { compile: true })
  const catalog = createCatalog(settings, bundle, addons)
  await catalog.check()
  settings.close()
  const reader = openReader(paths.database)
  if (reader.ok) reader.value.close()

  const agents = catalog.list()
  const problems = [settings.problem(), catalog.problem(), reader.ok ? undefined : reader.error].filter(
    (p) => p !== undefined,
  )
  for (const { id, enabled, errors } of addons.list()) {
    if (enabled) problems.push(...errors.map((error) => `Addon ${id}: ${error}`))
  }
  const usable = agents.some(
    ({ id, install, availability }) =>
      (install || catalog.declared(id)) && availability.state === 'found' && !availability.problem,
  )
  if (!usable) problems.push('No working coding agent was found. Install one, or set its path in settings.')

  const { electron, node } = process.versions
  if (json) {
    const found = agents.map(({ id, name, availability, install }) => ({ type: id, name, ...availability, install }))
    await printJson({
      version: VERSION,
      electron,
      node,
      settings: paths.settings,
      data: paths.data,
      agents: found,
      problems,
    })
  } else {
    const lines = [
      `Signalbox ${VERSION} on Electron ${electron}, ${process.platform} ${process.arch}`,
      `Settings: ${paths.settings}`,
      `Data: ${paths.data}`,
      '',
      ...agents.flatMap(describe),
      ...problems.flatMap((problem) => ['', `! ${problem}`]),
    ]
    await print(`${lines.map(plain).join('\n')}\n`)
  }
  return problems.length > 0 ? FAILURE : 0
}
