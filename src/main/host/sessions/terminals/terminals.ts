import type { Palette, TerminalState } from '#core/contract/terminal.ts'
import { ok } from '#core/result.ts'
import type { SessionRecord } from '#core/session/session.ts'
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

/** All the host's terminals. */
export interface Terminals {
  /** A session's own terminal, which is made on first use. By default it runs the user's shell. */
  of(session: SessionFolder, findProgram?: FindProgram): RestartableTerminal
  stop(session: string): Promise<void>
  forget(session: string): void
  /** The next terminal then starts in the session's present folder. One that the user has open is left alone. */
  forgetUnlessLive(session: string): void

  /** Runs a program, once, in front of the session's own terminal, which goes on behind it. */
  runGuest(session: SessionFolder, program: Program): { stop(): Promise<void>; ended: Promise<TerminalState> }
  guestOf(session: string): RestartableTerminal | undefined
  /** Drops the last screen of a guest that has ended. */
  dismissGuest(session: string): void

  /** Runs an artifact's command, once, in a terminal that has an id of its own. */
  runCommand(
    id: string,
    folder: string,
    findProgram: FindProgram,
    onOutput: (text: string) => void,
  ): RestartableTerminal
  commandOf(id: string): RestartableTerminal | undefined
  forgetCommand(id: string): void

  /** A shell at its prompt runs nothing. A guest or an artifact's command does for as long as it lives. */
  running(): RunningTerminal[]
  setPalette(palette: Palette): void
}

export function createTerminals(loginEnvironment: TerminalContext['loginEnvironment']): Terminals {
  const terminals = new Map<string, RestartableTerminal>()
  const guests = new Map<string, RestartableTerminal>()
  const commands = new Map<string, RestartableTerminal>()
  let palette: Palette | undefined
  const context = { loginEnvironment, palette: () => palette }

  return {
    of({ id, folder }: SessionFolder, findProgram?: FindProgram): RestartableTerminal {
      const terminal = terminals.get(id) ?? createRestartableTerminal(folder, context, findProgram)
      terminals.set(id, terminal)
      return terminal
    },

    runGuest({ id, folder }: SessionFolder, program: Program) {
      const guest = createRestartableTerminal(folder, context, async () => ok(program))
      guests.set(id, guest)
      guest.start()
      return { stop: guest.stop, ended: guest.ended() }
    },
    guestOf: (session: string) => guests.get(session),
    dismissGuest: (session: string) => guests.delete(session),

    runCommand(
      id: string,
      folder: string,
      findProgram: FindProgram,
      onOutput: (text: string) => void,
    ): RestartableTerminal {
      const terminal = createRestartableTerminal(folder, { ...context, onOutput }, findProgram)
      commands.set(id, terminal)
      terminal.start()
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
    stop: async (session: string) => terminals.get(session)?.stop(),

    forgetUnlessLive(session: string): void {
      if (!terminals.get(session)?.isLive()) terminals.delete(session)
    },

    forget: (session: string) => terminals.delete(session),
  }
}
