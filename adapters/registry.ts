import { fail, ok, type Result } from '#core/result.ts'
import type { Format } from '#core/transcript/entry.ts'
import { plainText } from '#core/transcript/plain-text.ts'
import { createAcpAdapter } from './acp/index.ts'
import type { Adapter, AdapterCapability, AdapterConfig, DefinedAgents } from './adapter.ts'
import { addonAdapterFormat, createAddonAdapter } from './addon/index.ts'
import { builderAdapter } from './builder/index.ts'
import { readCredentials } from './claude/credentials.ts'
import { claudeAdapter } from './claude/index.ts'
import { codexAdapter } from './codex/index.ts'
import { copilotAdapter } from './copilot/index.ts'
import type { AgentDefinition, Credentials, RunOptions } from './definition.ts'
import { demoAdapter } from './demo/index.ts'
import { geminiHistoryFormat } from './gemini/history.ts'
import { geminiAdapter } from './gemini/index.ts'
import { kiloAdapter } from './kilo/index.ts'
import { opencodeHistoryFormat } from './opencode/history.ts'
import { opencodeAdapter } from './opencode/index.ts'
import { openHandsAdapter } from './openhands/index.ts'
import { openHandsFormat } from './openhands/parser.ts'
import { createProcessAdapter } from './process/index.ts'
import { qwenAdapter } from './qwen/index.ts'
import type { SessionHost } from './runs/host.ts'
import { createRunner, type OpenSession } from './runs/runner.ts'
import { createSingleCalls } from './runs/single-calls.ts'

export const builtInAdapters: readonly AgentDefinition[] = [
  claudeAdapter,
  codexAdapter,
  geminiAdapter,
  opencodeAdapter,
  qwenAdapter,
  kiloAdapter,
  copilotAdapter,
  openHandsAdapter,
  builderAdapter,
  demoAdapter,
]

function defineAdapter(id: string, own: DefinedAgents[string]): AgentDefinition[] {
  const { name = id, protocol, capabilities, configFiles, artifacts, command: [command, ...args] = [] } = own
  if (command === undefined) return []
  const program = { id, name, command, args }
  const common = { artifacts, configFiles, ...(capabilities && { capabilities }) }
  if (own.adapter) return [{ ...createAddonAdapter(program), ...common }]
  return [{ ...(protocol === 'acp' ? createAcpAdapter(program) : createProcessAdapter(program, own)), ...common }]
}

/** The built-in agents, then those that the user defined by giving a command. */
export function adaptersFor(agents: DefinedAgents): AgentDefinition[] {
  const builtIn = builtInAdapters.filter(({ id, replaceable }) => !(replaceable && agents[id]?.command?.length))
  const defined = Object.entries(agents).filter(([id]) => !builtIn.some((adapter) => adapter.id === id))
  return [...builtIn, ...defined.flatMap(([id, own]) => defineAdapter(id, own))]
}

const formats = [
  ...builtInAdapters.map(({ format }) => format),
  ...builtInAdapters.flatMap(({ ownTerminal }) => ownTerminal?.history.format ?? []),
  geminiHistoryFormat,
  opencodeHistoryFormat,
  openHandsFormat,
  addonAdapterFormat,
]

/** A run in a format that this release does not know still reads, as plain text. */
export function formatOf(id: string): Format {
  return formats.find((format) => format.id === id) ?? plainText
}

/** The process's variables, where there is a process. Adapters import nothing of Node. */
const ownEnvironment = (): RunOptions['env'] => Reflect.get(globalThis, 'process')?.env ?? {}

/** Reads `ANTHROPIC_API_KEY` and `CLAUDE_LOCAL_CREDENTIALS`. The latter wins; with neither, the CLI decides. */
export function loadAdapterConfig(env = ownEnvironment()): AdapterConfig {
  return { type: claudeAdapter.id, ...readCredentials(env) }
}

/** Throws for a type that does not exist: check what a user typed against `adaptersFor` first. */
export function createAdapter({ type = claudeAdapter.id, agents = {}, host, ...credentials }: AdapterConfig): Adapter {
  const known = adaptersFor(agents)
  const agent = known.find(({ id }) => id === type)
  if (!agent) throw new Error(`There is no agent “${type}”. Choose one of ${known.map(({ id }) => id).join(', ')}.`)
  return adapterOver(agent, host, credentials)
}

/** An agent whose sessions open in `host`. */
export function adapterOver(
  agent: Pick<AgentDefinition, 'id' | 'name' | 'capabilities' | 'credentialVariables'>,
  host: SessionHost | undefined,
  credentials: Credentials,
): Adapter {
  const { id, name, capabilities = [] } = agent
  const open: OpenSession = async (request) =>
    host?.open({ ...request, agent: id, env: agent.credentialVariables?.(credentials) }) ??
    fail(`${name} has nowhere to run. Give createAdapter a host.`)

  return {
    id,
    name,
    capabilities: [...capabilities],
    hasCapabilities: (required) => required.every((capability) => capabilities.includes(capability)),
    createExecutionRunner: (options) => createRunner(open, options),
    ...createSingleCalls(open),
  }
}

export function validateCapabilities(adapter: Adapter, required: AdapterCapability[]): Result<void, string> {
  const missing = [...new Set(required)].filter((capability) => !adapter.hasCapabilities([capability]))
  return missing.length === 0 ? ok() : fail(`${adapter.name} lacks ${missing.join(', ')}. Choose another agent.`)
}
