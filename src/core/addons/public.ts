// The types of `signalbox/addon`, for parsers and adapters. Users write against these names, so they stay stable.
import type { Answer, Mode, PermissionRequest } from '../policy/request.ts'
import type { AgentCommand } from '../session/live.ts'
import type { ModelChoice } from '../session/session.ts'
import type { Action, Observation } from '../transcript/tools.ts'

export type { Subject } from '../policy/request.ts'
export type { Action, Answer, Mode, Observation }

/** Why a turn failed, where Signalbox has a next step to offer. */
export const FAILURE_SUBTYPES = ['signed-out', 'rate-limit', 'overloaded', 'context-lost'] as const

/** One thing to show in the transcript. */
export type Entry = {
  /** ISO 8601. Without it, the time of the line. */
  ts?: string
  /** A later entry with the same key replaces this one. */
  key?: string
  /** The `toolUseId` of the step that this happened inside. */
  parentKey?: string
} & (
  | { kind: 'assistant' | 'thinking'; text: string; delta?: boolean }
  | { kind: 'user' | 'stdout' | 'stderr' | 'diff'; text: string }
  | { kind: 'system'; text: string; level?: 'info' | 'warning' | 'error' }
  | { kind: 'tool_call'; name: string; input?: unknown; toolUseId?: string; action?: Action }
  | { kind: 'tool_progress'; toolUseId: string; text: string; delta?: boolean }
  | { kind: 'tool_result'; toolUseId?: string; content?: unknown; isError?: boolean; observation?: Observation }
  | { kind: 'init'; model?: string; sessionId?: string }
  /** Ends a turn. The figures are that turn's alone. */
  | {
      kind: 'result'
      isError?: boolean
      errors?: string[]
      subtype?: (typeof FAILURE_SUBTYPES)[number] | (string & {})
      interrupted?: boolean
      /** Input that was not read from the cache. */
      inputTokens?: number
      outputTokens?: number
      cachedTokens?: number
      costUsd?: number
    }
)

export type ParseStdoutLine = (line: string, ts: string) => Entry[]

export type CreateStdoutParser = () => { push: ParseStdoutLine; flush?(ts: string): Entry[] }

/** A step that the agent wants to take. */
export type StepRequest = Pick<PermissionRequest, 'tool' | 'toolCallId' | 'subject' | 'description'>

/** What an adapter knows of its agent, beside the transcript. */
export type AdapterReport =
  /** The id that comes back as `resume`. Report it only once the agent would accept it. */
  | { type: 'identified'; nativeId: string }
  | { type: 'models'; models: ModelChoice[] }
  | { type: 'model-in-use'; model: string }
  | { type: 'commands'; commands: AgentCommand[] }
  /** How full the model's context is, in tokens. */
  | { type: 'context'; used: number; size: number }

export interface ProgramOptions {
  /** They follow those of the manifest's `command`, and the user's own. */
  args?: string[]
  env?: Record<string, string>
  /** A line of its stdout. Its stderr goes to the raw log. */
  onLine(line: string): unknown
  /** Without this, the adapter exits when the program does, with the same code. */
  onExit?(code: number): unknown
}

export interface Program {
  /** Sends one line to its stdin. */
  write(line: string): void
  /** Closes its stdin. */
  end(): void
  kill(): void
}

/** An `AbortSignal`, as far as it is needed. */
interface Signal {
  aborted: boolean
  addEventListener(event: 'abort', listener: () => void, options: { once: true }): void
}

/** What an adapter is given, for one run of one session. */
export interface AdapterSession {
  folder: string
  mode: Mode
  /** Missing for the agent's own default. */
  model?: string
  /** The conversation to go on with, as it was last `identified`. */
  resume?: string
  /** Starts the manifest's `command` in `folder`. All that goes to it and comes from it is in the raw log. */
  spawn(options: ProgramOptions): Program
  show(...entries: Entry[]): void
  /** The guard, the mode and the rules, and then the user. Abort the signal if the agent no longer waits. */
  ask(request: StepRequest, withdrawn?: Signal): Promise<Answer>
  report(report: AdapterReport): void
}

/** What Signalbox calls. */
export interface AdapterDriver {
  /** Starts a turn, which must end in a `result` entry. Images are `data:` addresses. */
  prompt(text: string, images: string[]): unknown
  /** Asks for the turn to end, with `interrupted`. After five seconds without that, the process is ended. */
  interrupt(): unknown
  /** The policy needs no help with a mode. This is for an agent that has modes of its own. */
  setMode?(mode: Mode): unknown
  setModel?(model: string | undefined): unknown
}

/** An adapter's default export. */
export type StartAdapter = (session: AdapterSession) => AdapterDriver | Promise<AdapterDriver>
