import type { AdapterCapability } from '#core/capabilities.ts'
import type { Settings } from '#core/settings.ts'
import type { Credentials } from './adapter.ts'
import type { SessionHost } from './runs/host.ts'
import type { AgentRunner, AgentRunOptions, AgentRunResult, ExecutionRunnerOptions } from './runs/runner.ts'
import type { Plan, PlanningAgentOptions, Review } from './runs/single-calls.ts'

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

export interface AdapterConfig extends Credentials {
  /** `claude_local` unless given. */
  type?: string
  /** The agents that the user defined in settings. */
  agents?: Settings['agents']
  /** Where its sessions run. Without one, an adapter can only say what it is capable of. */
  host?: SessionHost
}
