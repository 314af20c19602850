import type { Palette } from '#core/ipc/terminal.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { createShell, type FindProgram, type Shell, type ShellServices } from './shell.ts'

export type Shells = ReturnType<typeof createShells>

/** The shell of each session that has asked for one. */
export function createShells(loginEnvironment: ShellServices['loginEnvironment']) {
  const shells = new Map<string, Shell>()
  let palette: Palette | undefined

  return {
    of({ id, folder }: Pick<SessionRecord, 'id' | 'folder'>, findProgram?: FindProgram): Shell {
      const shell = shells.get(id) ?? createShell(folder, { loginEnvironment, palette: () => palette }, findProgram)
      shells.set(id, shell)
      return shell
    },
    setPalette(next: Palette): void {
      palette = next
    },
    stop: async (session: string) => shells.get(session)?.stop(),
    forget: (session: string) => void shells.delete(session),
  }
}
