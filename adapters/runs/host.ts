import type { TurnEnd } from '#core/contract/runs.ts'
import type { Mode } from '#core/policy/request.ts'
import type { Result } from '#core/result.ts'
import type { DriverEvent } from '../definition.ts'

export interface SessionRequest {
  agent: string
  folder: string
  title: string
  mode: Mode
  model?: string
  outputSchema?: object
  /** On top of the agent's usual environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>
}

export type { TurnEnd }

/** An ordinary session, driven by code. The user can watch it, answer it and stop it like any other. */
export interface HostedSession {
  id: string
  /** Resolves when the agent has nothing more to do. */
  run(prompt: string): Promise<TurnEnd>
  onEvent(listener: (event: DriverEvent) => void): () => void
  stop(): void
  /** Ends the process. The session stays, and a later prompt resumes it. */
  close(): Promise<void>
}

/** How an adapter asks the host to open a session. */
export interface SessionHost {
  open(request: SessionRequest): Promise<Result<HostedSession>>
}
