import { ok, type Result } from '#core/result.ts'
import type { Services } from '../services.ts'
import type { Shell } from '../sessions/terminals/shell.ts'
import type { Connection } from './connection.ts'
import type { Caller, Handlers } from './handlers.ts'

interface Target {
  shell: Shell
  /** An artifact's command, or an agent's own interface, runs once and is never started from here. */
  runsOnce: boolean
  isArchived?: boolean
}

interface Attachment {
  shell: Shell
  connection: Connection
}

/** Each terminal has one view at most: the one that attached last. */
export function terminalHandlers({ sessions, shells }: Pick<Services, 'sessions' | 'shells'>) {
  const attachments = new Map<string, Attachment>()

  function replaceViewsOf(replaced: Shell): void {
    for (const [view, { shell, connection }] of attachments) {
      if (shell !== replaced) continue
      connection.release(`terminal ${view}`)
      connection.outbox.send('terminal', { view, update: { type: 'replaced' } })
    }
  }

  /** `session` may also name an artifact's command. */
  function on<Input extends { session: string }>(act: (target: Target, input: Input, caller: Caller) => Result<void>) {
    return (input: Input, caller: Caller): Result<void> => {
      const once = shells.commandOf(input.session) ?? shells.guestOf(input.session)
      if (once) return act({ shell: once, runsOnce: true }, input, caller)
      const session = sessions.get(input.session)
      if (!session.ok) return session
      const view = session.value.view()
      return act({ shell: shells.of(view), runsOnce: false, isArchived: view.archived }, input, caller)
    }
  }

  return {
    attachTerminal: on(({ shell, runsOnce, isArchived }, { view, size }, { connection }) => {
      replaceViewsOf(shell)
      if (shell.state().type === 'stopped' && !isArchived && !runsOnce) shell.start()
      connection.release(`terminal ${view}`)
      attachments.set(view, { shell, connection })
      shell.attach((update) => {
        connection.outbox.send('terminal', { view, update })
      }, size)
      connection.hold(`terminal ${view}`, () => {
        attachments.delete(view)
        shell.detach()
      })
      return ok()
    }),
    detachTerminal: ({ view }, { connection }) => ok(connection.release(`terminal ${view}`)),
    acknowledgeTerminal: ({ view, chars }) => ok(attachments.get(view)?.shell.acknowledge(chars)),
    resizeTerminal: on(({ shell }, { size }) => ok(shell.resize(size))),
    writeTerminal: on(({ shell }, { text, binary }) => shell.write(binary ? Buffer.from(text, 'latin1') : text)),
    setTerminalPalette: ({ palette }) => ok(shells.setPalette(palette)),

    restartTerminal: on(({ shell, runsOnce }) => {
      if (!runsOnce) shell.start()
      return ok()
    }),
  } satisfies Partial<Handlers>
}
