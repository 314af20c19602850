/** Something that a message can start with, after a slash. */
export interface AgentCommand {
  name: string
  description?: string
}

export interface BackgroundTask {
  id: string
  kind: 'command' | 'subagent'
  title: string
}

/** What an agent's process says about itself. None of it is stored. */
export interface LiveFacts {
  /** Whether it runs in a sandbox. Missing while no process is up. */
  confined?: boolean
  /** It takes a message in the middle of a turn. */
  steerable?: boolean
  /** The model that it uses when none is chosen. */
  defaultModel?: string
  tasks?: BackgroundTask[]
  /** The names of the MCP servers that did not start. */
  failedServers?: string[]
  /** When the usage limit that has been reached ends, in milliseconds since the epoch. */
  limitResetsAt?: number
}

export const isCommand = (text: string): boolean => /^\/[\w:-]+(\s|$)/.test(text)
