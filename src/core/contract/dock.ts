import { z } from 'zod'
import { MAX_WATCHED_SESSIONS } from './limits.ts'
import { id, path, takes } from './operation.ts'
import type { TerminalState } from './terminal.ts'

export interface DockTerminal {
  /** What `attachTerminal` and the others take. */
  id: string
  /** The user's shell, the project's run command, or an artifact's server or other command. */
  kind: 'shell' | 'run' | 'server' | 'command'
  name: string
  state: TerminalState
}

/** A port of this machine on which a process of a workspace listens. */
export interface ListeningPort {
  port: number
  /** The name of the run command's terminal, or else that of the program. */
  name: string
  isRun: boolean
}

/** A workspace's terminals and servers, which all its sessions share. */
export interface DockView {
  workspace: string
  /** The run command's comes first. */
  terminals: DockTerminal[]
  /** The likeliest to serve the project's page comes first. */
  ports: ListeningPort[]
}

export interface DockEvents {
  dock: DockView
}

export const dockOperations = {
  /** Replaces the workspaces whose docks this connection follows. Ports are looked for only in those. */
  watchDocks: takes({ workspaces: z.array(path).max(MAX_WATCHED_SESSIONS) }).gives(),
  /** Starts a shell in the session's folder, and gives its terminal. */
  openTerminal: takes({ session: id }).gives<string>(),
  /** Starts the run command in the session's workspace, or starts it again. Gives its terminal, or `null` if none is set. */
  startRun: takes({ session: id }).gives<string | null>(),
  /** Ends a dock terminal's processes, and keeps its tab. */
  stopTerminal: takes({ terminal: id }).gives(),
  closeTerminal: takes({ terminal: id }).gives(),
  /** The names of the commands in the dock that archiving or deleting this session would end. */
  commandsAtStake: takes({ session: id }).gives<string[]>(),
}
