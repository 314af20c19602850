import type { ModelChoice } from './session/session.ts'

export type Availability =
  | { state: 'checking' }
  /** `problem` says why there is no version: the program is there, but did not answer. */
  | { state: 'found'; path: string; version?: string; problem?: string }
  /** With `unset`, the program is there, and this says what it needs in Settings. */
  | { state: 'missing'; searched: string[]; unset?: string }

/** An agent type, and whether this machine has it. */
export interface AgentInfo {
  id: string
  name: string
  command: string
  conversational: boolean
  /** It works in a throw-away project of its own, and needs no folder. */
  demo: boolean
  /** The user defined it in settings. */
  custom: boolean
  /** It draws its own screen, so its sessions are terminals. */
  terminal: boolean
  /** The artifacts in its text are carried out. */
  artifacts: boolean
  /** Its sessions can be handed to its own terminal interface, and it can sign in there. */
  ownTerminal: boolean
  /** It can have named accounts. */
  hasAccounts: boolean
  install?: { command: string; url: string }
  availability: Availability
  /** As the agent last listed them. */
  models: ModelChoice[]
  /** The model that it last used when none was chosen. */
  defaultModel?: string
}
