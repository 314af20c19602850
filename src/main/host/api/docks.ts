import { isDeepStrictEqual } from 'node:util'
import type { DockView } from '#core/contract/dock.ts'
import { ok } from '#core/result.ts'
import type { Connection } from './connection.ts'
import type { Handlers } from './handlers.ts'
import { onSession } from './on-session.ts'
import type { Services } from './services.ts'

/** A workspace's terminals, its run command and its ports. */
export function dockHandlers({ sessions, docks, ports }: Pick<Services, 'sessions' | 'docks' | 'ports'>) {
  const on = onSession(sessions)

  /** Sends a dock as it is, and then at each change. Gives the functions that end that. */
  function follow(workspace: string, { outbox }: Connection): (() => void)[] {
    let sent: DockView | undefined
    function tell(): void {
      const view = { workspace, terminals: docks.list(workspace), ports: ports.of(workspace) }
      if (isDeepStrictEqual(view, sent)) return
      sent = view
      outbox.send('dock', view, `dock ${workspace}`)
    }
    tell()
    return [docks.onChange((changed) => changed === workspace && tell()), ports.watch(workspace, tell)]
  }

  return {
    watchDocks({ workspaces }, { connection }) {
      const endings = [...new Set(workspaces)].flatMap((workspace) => follow(workspace, connection))
      connection.hold('docks', () => {
        for (const end of endings) end()
      })
      return ok()
    },

    openTerminal: on(({ view }) => docks.openShell(view())),
    startRun: on(async ({ view }) => ok(await docks.run(view().workspace))),
    stopTerminal: async ({ terminal }) => ok(await docks.get(terminal)?.stop()),
    closeTerminal: async ({ terminal }) => ok(await docks.close(terminal)),
  } satisfies Partial<Handlers>
}
