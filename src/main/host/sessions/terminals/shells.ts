import type { Palette } from '#core/contract/terminal.ts'
import { ok } from '#core/result.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { createShell, type FindProgram, type Program, type Shell, type ShellServices } from './shell.ts'

/** A terminal in which something runs that a quit or a cleanup would end. */
export interface RunningTerminal {
  /** That of its session, or of its artifact's command. */
  id: string
  folder: string
  /** Its title or command, if known. */
  name: string
}

export type Shells = ReturnType<typeof createShells>

/** The shell of each session that has asked for one. */
export function createShells(loginEnvironment: ShellServices['loginEnvironment']) {
  const shells = new Map<string, Shell>()
  const guests = new Map<string, Shell>()
  const commands = new Map<string, Shell>()
  let palette: Palette | undefined
  const services = { loginEnvironment, palette: () => palette }

  return {
    of({ id, folder }: Pick<SessionRecord, 'id' | 'folder'>, findProgram?: FindProgram): Shell {
      const shell = shells.get(id) ?? createShell(folder, services, findProgram)
      shells.set(id, shell)
      return shell
    },

    /** Runs a program, once, in front of the session's shell, which goes on behind it. */
    runGuest({ id, folder }: Pick<SessionRecord, 'id' | 'folder'>, program: Program) {
      const guest = createShell(folder, services, async () => ok(program))
      guests.set(id, guest)
      guest.start()
      return { stop: guest.stop, ended: guest.ended() }
    },
    guestOf: (session: string) => guests.get(session),
    /** Drops the last screen of a guest that has ended. */
    dismissGuest: (session: string) => void guests.delete(session),

    /** Runs an artifact's command, once, in a terminal that has an id of its own. */
    runCommand(id: string, folder: string, findProgram: FindProgram, onOutput: (text: string) => void): Shell {
      const shell = createShell(folder, { ...services, onOutput }, findProgram)
      commands.set(id, shell)
      shell.start()
      return shell
    },
    commandOf: (id: string) => commands.get(id),
    forgetCommand: (id: string) => void commands.delete(id),

    /** A shell at its prompt runs nothing. A guest or an artifact's command does for as long as it lives. */
    running(): RunningTerminal[] {
      const busy = [...shells].filter(([, shell]) => shell.activity().busy)
      const live = [...busy, ...guests, ...commands].filter(([, shell]) => shell.isLive())
      return live.map(([id, shell]) => ({ id, folder: shell.folder, name: shell.activity().name }))
    },

    setPalette(next: Palette): void {
      palette = next
    },
    stop: async (session: string) => shells.get(session)?.stop(),

    /** The next shell then starts in the session's present folder. One that the user has open is left alone. */
    forgetUnlessLive(session: string): void {
      if (!shells.get(session)?.isLive()) shells.delete(session)
    },

    forget: (session: string) => void shells.delete(session),
  }
}
