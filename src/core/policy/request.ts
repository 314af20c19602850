import type { Form } from '../form.ts'
import type { FileChange, Question } from '../transcript/tools.ts'

export const MODES = ['ask', 'edits', 'auto', 'plan'] as const
export type Mode = (typeof MODES)[number]

/** What an agent wants to do, in the terms that the policy judges and the user is shown. */
export type Subject =
  /** `isTyped`: it is text for a shell that is running already. */
  | { kind: 'command'; command: string; cwd?: string; isTyped?: boolean }
  | { kind: 'edit'; changes: FileChange[] }
  | { kind: 'read'; paths: string[] }
  /** A page to fetch or a query to search for. As a `connection`, the site that a confined process is calling. */
  | { kind: 'web'; target: string; connection?: boolean }
  /** A tool whose effects are unknown, such as an MCP server's. */
  | { kind: 'tool'; input: unknown }
  /** Internal to the agent: its to-do list, its plan file, loading a skill, starting a subagent. */
  | { kind: 'bookkeeping' }
  | { kind: 'question'; questions: Question[] }
  | ({ kind: 'form' } & Form)
  | { kind: 'plan'; plan: string }

/** A process waits for the answer, and no model, so a denial can carry no instruction. */
export const isConnection = (subject: Subject): boolean => subject.kind === 'web' && subject.connection === true

export interface PermissionRequest {
  /** The agent's name for the tool. */
  tool: string
  /** Links the request to its step in the transcript. */
  toolCallId?: string
  subject: Subject
  /** The agent's own account of why, which is not to be trusted. */
  description?: string
  /** The user's own settings in the agent, or the agent's own checks, want a person. No mode or rule lets it pass. */
  insisted?: boolean
  /** What the agent's own checks found. The user sees it as a warning. */
  concern?: string
  /** Why the user's own settings in the agent forbid this. */
  forbidden?: string
  /** The agent would go on in another folder. */
  movesSession?: boolean
}

export const DECIDERS = ['user', 'rule', 'mode', 'guard'] as const
export type Decider = (typeof DECIDERS)[number]

/** The policy's answer. */
export type Ruling =
  | { verdict: 'allow'; by: 'rule' | 'mode' }
  | { verdict: 'deny'; by: 'guard' | 'mode' | 'rule'; reason: string }
  /** When the guard asks, the agent's own allow rules must not answer in the user's place. */
  | { verdict: 'ask'; by: 'guard' | 'mode'; reason?: string }

export const DENIED = 'The user denied this.'

export interface Denial {
  verdict: 'deny'
  /** What the agent is told. */
  reason: string
  /** Missing for the policy's own denials. `nobody`: the user could not be asked. */
  from?: 'user' | 'nobody'
  /** What the user told the agent to do instead, in their own words. */
  instruction?: string
}

const DENIED_AND_SAID = 'The user denied this and said: '

/** Why a request was denied, for the user: their own words, or the policy's. A bare denial has no reason. */
export function reasonForUser({ reason }: Pick<Decision, 'reason'>): string | undefined {
  if (reason === DENIED) return undefined
  return reason?.startsWith(DENIED_AND_SAID) ? reason.slice(DENIED_AND_SAID.length) : reason
}

export function denialByUser(instruction?: string): Denial {
  if (!instruction) return { verdict: 'deny', reason: DENIED, from: 'user' }
  return { verdict: 'deny', reason: DENIED_AND_SAID + instruction, from: 'user', instruction }
}

/** The final answer that the agent gets. `answers` maps each question to what the user chose. */
export type Answer =
  | { verdict: 'allow'; answers?: Record<string, string>; byUser?: boolean }
  | Denial
  /** Withdrawn, or overtaken by a stop or an exit. */
  | { verdict: 'expired' }

/** A request, as the log keeps it. */
export interface Asked {
  tool: string
  toolCallId?: string
  /** The command, the paths or the question, in short. */
  summary: string
}

/** How a request ended. */
export interface Decision extends Asked {
  verdict: Answer['verdict']
  /** Missing when the request expired. */
  by?: Decider
  reason?: string
}
