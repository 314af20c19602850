import type { AdapterCapability } from '#core/capabilities.ts'
import type { AgentSettings } from '#core/settings.ts'
import type { Credentials } from './definition.ts'
import type { SessionHost } from './runs/host.ts'
import type { AgentRunner, AgentRunOptions, AgentRunResult, ExecutionRunnerOptions } from './runs/runner.ts'
import type { Plan, PlanningAgentOptions, Review } from './runs/single-calls.ts'

/** @public The types of the Adapter API, which docs/formats.md promises to keep. */
export type {
  AdapterCapability,
  AgentRunner,
  AgentRunOptions,
  AgentRunResult,
  ExecutionRunnerOptions,
  PlanningAgentOptions,
}

/** An agent type as code uses it. Each run is an ordinary session, under the same policy as any other. */
export interface Adapter {
  id: string
  name: string
  capabilities: AdapterCapability[]
  hasCapabilities(required: AdapterCapability[]): boolean
  createExecutionRunner(options: ExecutionRunnerOptions): AgentRunner
  runPlanningAgent(options: PlanningAgentOptions): Promise<AgentRunResult<Plan>>
  runSpecReviewAgent(options: AgentRunOptions): Promise<AgentRunResult<Review>>
  runConflictAgent(options: AgentRunOptions): Promise<AgentRunResult>
}

/** What only an addon can say of an agent. */
interface FromAddon {
  capabilities?: AdapterCapability[]
  configFiles?: string[]
  /** The file of its own adapter. */
  adapter?: string
  isParsed?: boolean
}

/** The agents that settings and addons define, by type. */
export type DefinedAgents = Record<string, AgentSettings & FromAddon>

export interface AdapterConfig extends Credentials {
  /** `claude_local` unless given. */
  type?: string
  agents?: DefinedAgents
  /** Where its sessions run. Without one, an adapter can only say what it is capable of. */
  host?: SessionHost
}
