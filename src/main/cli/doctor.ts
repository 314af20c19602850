import { release } from 'node:os'
import { count } from '#core/text.ts'
import type { Bundle } from '../system/bundle.ts'
import { createRedactor } from '../system/diagnostics/redactor.ts'
import { describeVersions } from '../system/diagnostics/system.ts'
import type { Paths } from '../system/paths.ts'
import { VERSION } from '../system/version.ts'
import { type Examination, examine } from './examine.ts'
import { FAILURE, plain, print } from './output.ts'

type Agent = Examination['agents'][number]

const placesOf = (agent: Agent) => (agent.state === 'missing' && !agent.unset ? agent.searched.join(', ') : undefined)

function describeAgent(agent: Agent, _: number, all: Agent[]): string[] {
  const title = `${agent.name} (${agent.type})`
  if (agent.state === 'found') {
    const { path, version, problem } = agent
    return problem
      ? [`! ${title}: ${path}`, `    ${problem}`]
      : [`✓ ${title}: ${[version, path].filter(Boolean).join(', ')}`]
  }
  if (agent.state === 'missing' && agent.unset) return [`✗ ${title}: not set up`, `    ${agent.unset}`]
  // The list is long, and the same for every agent that has no path in settings.
  const first = all.find((each) => placesOf(each) === placesOf(agent)) ?? agent
  return [
    `✗ ${title}: not found`,
    `    Looked in: ${first === agent ? (placesOf(agent) ?? '') : `the same places as for ${first.name}`}`,
    ...(agent.install ? [`    Install: ${agent.install.command}`] : []),
  ]
}

function describeAddon({ id, version, enabled, trusted }: Examination['addons'][number]): string {
  return `Addon ${[id, version, !enabled && '(disabled)', trusted && '(window code)'].filter(Boolean).join(' ')}`
}

function describe(found: Examination): string[][] {
  const { bytes, sessions } = found.database
  const stored = sessions === null ? 'unreadable' : count(sessions, 'session')
  return [
    [
      describeVersions(),
      ...(found.desktop ? [`System: ${found.desktop}`] : []),
      `Program: ${found.program}`,
      `Git: ${found.git ?? 'not found'}`,
      `Sandbox (${found.sandbox.setting}): ${found.sandbox.works ? 'works' : `cannot work. ${found.sandbox.problem}`}`,
      `Settings: ${found.settings}`,
      `Data: ${found.data} (${stored}, ${(bytes / 1e6).toFixed(1)} MB)`,
      `Log: ${found.log}`,
    ],
    found.agents.flatMap(describeAgent),
    found.addons.map(describeAddon),
    found.recentErrors,
    ...found.warnings.map((warning) => [`Note: ${warning}`]),
    ...found.problems.map((problem) => [`! ${problem}`]),
  ]
}

export async function doctor(paths: Paths, bundle: Bundle, json: boolean): Promise<number> {
  const redactor = createRedactor(paths.home)
  const found = await examine(paths, bundle, redactor)
  if (json) {
    const { platform, arch, versions } = process
    const report = {
      version: VERSION,
      electron: versions.electron,
      node: versions.node,
      platform,
      arch,
      release: release(),
      ...found,
    }
    // Paths stay whole, for scripts.
    const hide = (_: string, value: unknown) => (typeof value === 'string' ? redactor.hideSecrets(value) : value)
    await print(`${JSON.stringify(report, hide, 2)}\n`)
  } else {
    const paragraphs = describe(found).map((lines) => lines.map((line) => plain(redactor.redact(line))).join('\n'))
    await print(`${paragraphs.filter(Boolean).join('\n\n')}\n`)
  }
  return found.problems.length > 0 ? FAILURE : 0
}
