import { mkdir, symlink, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { AddonContents, Contribution } from '#core/addons/resolve.ts'
import { messageOf } from '#core/result.ts'
import type { Settings } from '#core/settings.ts'
import { type Services, startServices } from '../../host/api/services.ts'
import { conversationOf } from '../../host/sessions/session.ts'
import type { Bundle } from '../../system/bundle.ts'
import { pathsFor } from '../../system/paths.ts'
import type { Check } from './check.ts'
import { type Candidate, SUITE } from './suite.ts'
import { createTrial } from './trial.ts'

interface Surroundings {
  bundle: Bundle
  home: string
  /** The user's own, for the agent's path, arguments and variables. */
  settings: Settings
  scratch: string
  stop: AbortSignal
}

/** A host of its own, with only this addon, so that nothing of the test reaches the user's sessions. */
async function startScratchHost(addon: AddonContents, { bundle, home, settings, scratch }: Surroundings) {
  const paths = pathsFor(
    { XDG_CONFIG_HOME: join(scratch, 'config'), XDG_DATA_HOME: join(scratch, 'data') },
    undefined,
    home,
  )
  const link = join(paths.config, 'addons', addon.id)
  for (const folder of [dirname(link), paths.data]) await mkdir(folder, { recursive: true })
  await symlink(addon.folder, link, 'junction')
  const agents = Object.fromEntries(addon.contributions.map(({ type }) => [type, settings.agents[type]]))
  await writeFile(paths.settings, JSON.stringify({ agents }))
  return startServices(paths, bundle)
}

async function openCandidate(
  services: Services,
  { type }: Contribution,
  { scratch, stop }: Surroundings,
): Promise<Candidate> {
  const folder = join(scratch, `project-${type}`)
  await mkdir(folder, { recursive: true })
  const agent = services.catalog.require(type)
  if (!agent.ok) throw new Error(agent.error)
  const created = await services.sessions.create({ agent: type, folder, mode: 'ask' })
  const session = created.ok ? conversationOf(created.value) : created
  if (!session.ok) throw new Error(session.error)
  const declared = services.catalog.definitions()[type] ?? {}
  return { ...createTrial(services, session.value, stop), agent: agent.value, declared }
}

async function* checkAgent(services: Services, declared: Contribution, around: Surroundings): AsyncGenerator<Check> {
  const { type, protocol, parser } = declared
  if (protocol === 'terminal' || (protocol === 'lines' && !parser)) {
    return yield { name: type, outcome: 'skipped', detail: 'It has no turns to check.' }
  }
  const candidate = await openCandidate(services, declared, around)
  const { conversational, capabilities = [] } = candidate.agent
  for (const [index, { name: title, needs, check }] of SUITE.entries()) {
    const name = `${type} ${title}`
    if (needs && !conversational) continue
    try {
      const detail = needs && !capabilities.includes(needs) ? `It does not declare ${needs}.` : await check(candidate)
      yield { name, outcome: detail ? 'skipped' : 'passed', detail }
    } catch (error) {
      yield { name, outcome: 'failed', detail: messageOf(error) }
      // An agent that cannot take one turn would only fail the rest slowly.
      if (index === 0 || around.stop.aborted) return
      await candidate.session.close('stopped')
    }
  }
}

/** Runs each of an addon's own agents, for real, through the suite. */
export async function* checkConformance(addon: AddonContents, around: Surroundings): AsyncGenerator<Check> {
  const services = await startScratchHost(addon, around)
  if (!services.ok) throw new Error(services.error)
  try {
    for (const agent of addon.contributions) if (agent.command) yield* checkAgent(services.value, agent, around)
  } finally {
    await services.value.close()
  }
}
