import type { Palette, TerminalState } from '#core/contract/terminal.ts'
import { ok } from '#core/result.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import type { PortBlocks } from '../../projects/port-blocks.ts'
import type { Projects } from '../../projects/projects.ts'
import {
  createRestartableTerminal,
  type FindProgram,
  type Program,
  type RestartableTerminal,
  type TerminalContext,
} from './restartable-terminal.ts'

/** A terminal in which something runs that a quit or a cleanup would end. */
interface RunningTerminal {
  /** That of its session, or of its artifact's command. */
  id: string
  folder: string
  /** Its title or command, if known. */
  name: string
}

type SessionFolder = Pick<SessionRecord, 'id' | 'folder'>

/** Makes the host's terminals, and keeps those that belong to a session. `Docks` keeps those of workspaces. */
export interface Terminals {
  /** A terminal that the caller keeps, starts and stops. */
  create(folder: string, findProgram: FindProgram): RestartableTerminal
  /** Gives the workspace of each terminal that prints something. */
  onOutput(listener: (workspace: string) => void): () => void

  /** That of a session which is a terminal. It is made on first use, and by default runs the user's shell. */
  of(session: SessionFolder, findProgram?: FindProgram): RestartableTerminal
  forget(session: string): void

  /** Runs a program, once, in the place of a session's transcript. */
  runGuest(session: SessionFolder, program: Program): { stop(): Promise<void>; ended: Promise<TerminalState> }
  guestOf(session: string): RestartableTerminal | undefined
  /** Drops the last screen of a guest that has ended. */
  dismissGuest(session: string): void

  /** A terminal with an id of its own, for an artifact's command or a sign-in. It is not started. */
  addCommand(
    id: string,
    folder: string,
    findProgram: FindProgram,
    onOutput?: (text: string) => void,
  ): RestartableTerminal
  commandOf(id: string): RestartableTerminal | undefined
  forgetCommand(id: string): void

  /** A shell at its prompt runs nothing. A guest or an artifact's command does for as long as it lives. */
  running(): RunningTerminal[]
  setPalette(palette: Palette): void
}

export function createTerminals(
  loginEnvironment: TerminalContext['loginEnvironment'],
  projects: Pick<Projects, 'workspaceAt'>,
  portBlocks: Pick<PortBlocks, 'environmentOf'>,
): Terminals {
  const terminals = new Map<string, RestartableTerminal>()
  const guests = new Map<string, RestartableTerminal>()
  const commands = new Map<string, RestartableTerminal>()
  let palette: Palette | undefined
  const printed = createSignal<string>()

  function create(folder: string, findProgram?: FindProgram, onOutput?: (text: string) => void): RestartableTerminal {
    let workspace = folder
    const context: TerminalContext = {
      loginEnvironment,
      palette: () => palette,
      workspaceEnvironment() {
        workspace = projects.workspaceAt(folder).folder
        return portBlocks.environmentOf(workspace)
      },
      onOutput(text) {
        printed.emit(workspace)
        onOutput?.(text)
      },
    }
    return createRestartableTerminal(folder, context, findProgram)
  }

  return {
    create,
    onOutput: printed.subscribe,

    of({ id, folder }: SessionFolder, findProgram?: FindProgram): RestartableTerminal {
      const terminal = terminals.get(id) ?? create(folder, findProgram)
      terminals.set(id, terminal)
      return terminal
    },

    runGuest({ id, folder }: SessionFolder, program: Program) {
      const guest = create(folder, async () => ok(program))
      guests.set(id, guest)
      guest.start()
      return { stop: guest.stop, ended: guest.ended() }
    },
    guestOf: (session: string) => guests.get(session),
    dismissGuest: (session: string) => guests.delete(session),

    addCommand(
      id: string,
      folder: string,
      findProgram: FindProgram,
      onOutput?: (text: string) => void,
    ): RestartableTerminal {
      const terminal = create(folder, findProgram, onOutput)
      commands.set(id, terminal)
      return terminal
    },
    commandOf: (id: string) => commands.get(id),
    forgetCommand: (id: string) => commands.delete(id),

    running(): RunningTerminal[] {
      const busy = [...terminals].filter(([, terminal]) => terminal.activity().busy)
      const live = [...busy, ...guests, ...commands].filter(([, terminal]) => terminal.isLive())
      return live.map(([id, terminal]) => ({ id, folder: terminal.folder, name: terminal.activity().name }))
    },

    setPalette(next: Palette): void {
      palette = next
    },

    forget: (session: string) => terminals.delete(session),
  }
}
