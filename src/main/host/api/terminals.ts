import { ok, type Result } from '#core/result.ts'
import type { RestartableTerminal } from '../sessions/terminals/restartable-terminal.ts'
import type { Connection } from './connection.ts'
import type { Caller, Handlers } from './handlers.ts'
import type { Services } from './services.ts'

interface Target {
  terminal: RestartableTerminal
  /** An artifact's command, or an agent's own interface, runs once and is never started from here. */
  runsOnce: boolean
  isArchived?: boolean
}

interface Attachment {
  terminal: RestartableTerminal
  connection: Connection
}

/** Each terminal has one view at most: the one that attached last. */
export function terminalHandlers({ sessions, terminals }: Pick<Services, 'sessions' | 'terminals'>) {
  const attachments = new Map<string, Attachment>()

  function replaceViewsOf(replaced: RestartableTerminal): void {
    for (const [view, { terminal, connection }] of attachments) {
      if (terminal !== replaced) continue
      connection.release(`terminal ${view}`)
      connection.outbox.send('terminal', { view, update: { type: 'replaced' } })
    }
  }

  /** `session` may also name an artifact's command. */
  function on<Input extends { session: string }>(act: (target: Target, input: Input, caller: Caller) => Result<void>) {
    return (input: Input, caller: Caller): Result<void> => {
      const once = terminals.commandOf(input.session) ?? terminals.guestOf(input.session)
      if (once) return act({ terminal: once, runsOnce: true }, input, caller)
      const session = sessions.get(input.session)
      if (!session.ok) return session
      const view = session.value.view()
      return act({ terminal: terminals.of(view), runsOnce: false, isArchived: view.archived }, input, caller)
    }
  }

  return {
    attachTerminal: on(({ terminal, runsOnce, isArchived }, { view, size }, { connection }) => {
      replaceViewsOf(terminal)
      if (terminal.state().type === 'stopped' && !isArchived && !runsOnce) terminal.start()
      connection.release(`terminal ${view}`)
      attachments.set(view, { terminal, connection })
      terminal.attach((update) => {
        connection.outbox.send('terminal', { view, update })
      }, size)
      connection.hold(`terminal ${view}`, () => {
        attachments.delete(view)
        terminal.detach()
      })
      return ok()
    }),
    detachTerminal: ({ view }, { connection }) => ok(connection.release(`terminal ${view}`)),
    acknowledgeTerminal: ({ view, chars }) => ok(attachments.get(view)?.terminal.acknowledge(chars)),
    resizeTerminal: on(({ terminal }, { size }) => ok(terminal.resize(size))),
    writeTerminal: on(({ terminal }, { text, binary }) => terminal.write(binary ? Buffer.from(text, 'latin1') : text)),
    setTerminalPalette: ({ palette }) => ok(terminals.setPalette(palette)),

    restartTerminal: on(({ terminal, runsOnce }) => {
      if (!runsOnce) terminal.start()
      return ok()
    }),
  } satisfies Partial<Handlers>
}
