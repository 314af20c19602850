import type { DefinedAgents } from '#adapters/adapter.ts'
import type { AgentDefinition, Launch } from '#adapters/definition.ts'
import { adaptersFor, builtInAdapters } from '#adapters/registry.ts'
import type { AddonAgent } from '#core/addons/resolve.ts'
import type { AgentInfo, Availability } from '#core/agent.ts'
import { BUILDER } from '#core/builder.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import { createSignal } from '#core/signal.ts'
import type { Bundle } from '../../system/bundle.ts'
import { appLog } from '../../system/diagnostics/app-log.ts'
import type { SettingsFile } from '../../system/settings/settings-file.ts'
import {
  childEnvironment,
  type Environment,
  type LoginEnvironment,
  readLoginEnvironment,
} from '../processes/environment.ts'
import { type Executable, findExecutable, probeVersion } from '../processes/executable.ts'
import type { Addons } from './addons/addons.ts'
import { findAddress } from './builder/address.ts'
import { packageVersion } from './package-version.ts'

/** An agent that is ready to start. */
export interface LocatedAgent {
  adapter: AgentDefinition
  executable: Executable
  /** The user's own, from settings. */
  args: string[]
  /** Its environment, with these on top of the user's own variables. */
  environment(overrides?: Launch['env']): Environment
  /** For an account that shares the settings of the default one: that one's folder, and what is shared of it. */
  sharing?: { from: string; paths: string[] }
  /** It is to use its named account's sign-in, and no key. */
  usesSignIn?: boolean
  /** Something that the user should know of this start. */
  warning?: string
  /** It is git itself, so a sandbox takes in only the hooks that it runs. */
  git?: { hooks: string; writable: string[] }
}

/** Gives an agent what only the host has, just before it starts. */
type PrepareLaunch = (agent: LocatedAgent) => Promise<Result<LocatedAgent, Failure>>

const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' }

export interface Catalog {
  /** Every agent type, with what is known so far of its program. */
  list(): Omit<AgentInfo, 'models'>[]
  adapterOf(id: string): AgentDefinition | undefined
  /** As `adapterOf`, with an error that lists the types that there are. */
  require(id: string): Result<AgentDefinition>
  /** The addon's declaration, if the type comes from an addon. */
  declared(id: string): AddonAgent | undefined
  /** The agents of the settings and of the addons. */
  definitions(): DefinedAgents
  /** The paths in a project that configure those agents, beyond the ones that a built-in agent names. */
  addedConfigFiles(): string[]
  /** It runs in a terminal, and speaks no protocol. */
  isTerminal(id: string): boolean
  /** Finds an agent's program, in order to start it in this folder. */
  locate(id: string, folder: string): Promise<Result<LocatedAgent, Failure>>
  loginEnvironment(): Promise<Environment>
  /** Why the login shell's environment is not in use, and which agents' settings have no effect. */
  problem(): string | undefined
  /** Some agents take seconds of processor time to say their version, so this waits until someone wants to know. */
  checkOnce(): Promise<void>
  /** Asks the login shell again too: an installer may just have changed the profile. */
  check(): Promise<void>
  onChange(listener: () => void): () => void
}

/** The agent types, and where their programs are. Looking needs a login shell, so only a start waits for it. */
export function createCatalog(
  settings: SettingsFile,
  bundle: Bundle,
  addons: Addons,
  prepareLaunch?: PrepareLaunch,
): Catalog {
  const changed = createSignal()
  const availability = new Map<string, Availability>()
  let login: Promise<LoginEnvironment> | undefined
  let problem: string | undefined
  let round = 0

  const declared = (id: string) => addons.agents().find(({ type }) => type === id)
  const isTerminal = (id: string) => declared(id)?.protocol === 'terminal'

  /** The user's arguments follow an addon's, which may name a script. */
  function definitions(): DefinedAgents {
    const { agents } = settings.current()
    const fromAddons = addons.agents().map(({ type, command, protocol, capabilities, ...defaults }) => {
      const { args = [], ...own } = agents[type] ?? {}
      return [
        type,
        {
          ...defaults,
          ...own,
          capabilities,
          command: [...command, ...args],
          protocol: protocol === 'acp' ? 'acp' : 'lines',
        },
      ]
    })
    const all: DefinedAgents = { ...agents, ...Object.fromEntries(fromAddons) }
    for (const { agent } of addons.parsers()) if (all[agent]) all[agent] = { ...all[agent], isParsed: true }
    return all
  }

  const adapters = () => adaptersFor(definitions())
  const adapterOf = (id: string) => adapters().find((adapter) => adapter.id === id)

  async function loginEnvironment(): Promise<Environment> {
    login ??= readLoginEnvironment().then((read) => {
      // What a profile exports is often a key, and must not reach the log file.
      appLog.hide(read.env)
      return read
    })
    const found = await login
    if (problem !== found.problem) {
      problem = found.problem
      changed.emit()
    }
    return found.env
  }

  async function find(
    adapter: AgentDefinition,
    folder?: string,
  ): Promise<Result<LocatedAgent, { searched: string[] }>> {
    const own = definitions()[adapter.id]
    const ofAddon = declared(adapter.id) !== undefined
    const base = await loginEnvironment()
    const located = (executable: Executable, runtime = {}) => {
      const environment = (overrides = {}) => childEnvironment(base, { ...own?.env, ...runtime, ...overrides })
      return ok({ adapter, executable, args: own?.args ?? [], environment })
    }
    if (adapter.bundled) return located({ file: process.execPath, args: [bundle.script(adapter.bundled)] }, AS_NODE)

    const program = own?.path ?? adapter.command
    // A project must never supply an addon's program.
    const found = await findExecutable(program, childEnvironment(base, { ...own?.env }), ofAddon ? undefined : folder)
    if (!found.ok && !(ofAddon && program === 'node')) return found
    const { file, args } = found.ok ? found.value : { file: process.execPath, args: [] }
    if (!own?.adapter) return located({ file, args }, found.ok ? {} : AS_NODE)
    return located(
      { file: process.execPath, args: [bundle.script('adapter-runner'), own.adapter, file, ...args] },
      AS_NODE,
    )
  }

  /** Settings for an agent that nothing defines are a typing mistake. */
  function unknownAgentProblems(): string[] {
    const ofAddons = addons.list().flatMap(({ agents }) => agents.map(({ type }) => type))
    const known = [...new Set([...adapters().map(({ id }) => id), ...ofAddons])]
    return Object.keys(settings.current().agents)
      .filter((type) => !known.includes(type))
      .map((type) => `In settings, the agent “${type}” needs a command, or one of these types: ${known.join(', ')}.`)
  }

  function ignoredArtifactsProblems(): string[] {
    const { agents } = settings.current()
    return adapters()
      .filter((adapter) => builtInAdapters.includes(adapter))
      .filter(({ id, artifacts = false }) => (agents[id]?.artifacts ?? artifacts) !== artifacts)
      .map(({ id }) => `In settings, “artifacts” has no effect on “${id}”, which is built in.`)
  }

  async function probe(adapter: AgentDefinition): Promise<Availability> {
    const found = await find(adapter)
    if (!found.ok) return { state: 'missing', searched: found.error.searched }
    const { executable, environment } = found.value
    const address = adapter.id === BUILDER ? findAddress(settings.current().builder, environment()) : undefined
    if (address?.ok === false) return { state: 'missing', searched: [], unset: address.error }
    const path = executable.args.at(-1) ?? executable.file
    // Only a known agent is asked: to any other command, `--version` may mean anything.
    if (!adapter.install) return { state: 'found', path }
    const packaged = adapter.npmPackage && (await packageVersion(path, adapter.npmPackage))
    if (packaged) return { state: 'found', path, version: packaged }
    const version = await probeVersion(executable, environment())
    return version.ok
      ? { state: 'found', path, version: version.value }
      : { state: 'found', path, problem: version.error }
  }

  async function probeAll(): Promise<void> {
    const thisRound = ++round
    availability.clear()
    changed.emit()
    const probes = adapters().map(async (adapter) => {
      const result = await probe(adapter)
      if (round !== thisRound) return
      availability.set(adapter.id, result)
      changed.emit()
    })
    await Promise.all(probes)
  }

  const configuration = () =>
    JSON.stringify([settings.current().agents, settings.current().builder?.address, addons.agents()])
  let configured = configuration()
  for (const onChange of [settings.onChange, addons.onChange]) {
    onChange(() => {
      const before = configured
      configured = configuration()
      if (configured === before) return
      if (round > 0) void probeAll()
      else changed.emit()
    })
  }

  return {
    adapterOf,
    declared,
    definitions,
    isTerminal,
    loginEnvironment,
    problem: () => [problem ?? [], unknownAgentProblems(), ignoredArtifactsProblems()].flat().join(' ') || undefined,
    onChange: changed.subscribe,

    addedConfigFiles(): string[] {
      // Such as `.env`, which projects' own tools write, so the sandbox leaves it open.
      const builtIn = builtInAdapters.flatMap(({ configFiles = [] }) => configFiles)
      return adapters()
        .flatMap(({ configFiles = [] }) => configFiles)
        .filter((name) => !builtIn.includes(name))
    },

    require(id: string): Result<AgentDefinition> {
      const adapter = adapterOf(id)
      const known = adapters().map((other) => other.id)
      return adapter
        ? ok(adapter)
        : fail(`There is no agent “${id}”. Choose one of ${known.join(', ')}, or give it a command in Settings.`)
    },

    list(): Omit<AgentInfo, 'models'>[] {
      return adapters().map((adapter) => {
        const { id, name, command, conversational, install } = adapter
        const custom = !builtInAdapters.includes(adapter) && !declared(id)
        const kind = { demo: adapter.sample !== undefined, custom, terminal: isTerminal(id) }
        return {
          id,
          name,
          command,
          conversational,
          install,
          ...kind,
          artifacts: adapter.artifacts === true,
          ownTerminal: adapter.ownTerminal !== undefined,
          hasAccounts: adapter.accounts !== undefined,
          availability: availability.get(id) ?? { state: 'checking' },
        }
      })
    },

    async checkOnce(): Promise<void> {
      if (round === 0) await probeAll()
    },

    check(): Promise<void> {
      login = undefined
      return probeAll()
    },

    async locate(id: string, folder: string): Promise<Result<LocatedAgent, Failure>> {
      const adapter = adapterOf(id)
      if (!adapter)
        return fail({
          kind: 'not-found',
          message: `There is no agent “${id}” any more. Add it in Settings, or enable its addon.`,
        })
      const found = await find(adapter, folder)
      if (found.ok) return prepareLaunch ? prepareLaunch(found.value) : found
      const message = `${adapter.name} was not found. Install it, or set its path in Settings. Looked in: `
      return fail({ kind: 'not-found', message: message + found.error.searched.join(', ') })
    },
  }
}
