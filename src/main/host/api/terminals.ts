import { fail, ok, type Result } from '#core/result.ts'
import type { RestartableTerminal } from '../sessions/terminals/restartable-terminal.ts'
import type { Connection } from './connection.ts'
import type { Caller, Handlers } from './handlers.ts'
import type { Services } from './services.ts'

type Answer = Result<void> | Promise<Result<void>>

interface Target {
  terminal: RestartableTerminal
  /** Only a session that is a terminal starts by being looked at. */
  startsWhenShown?: boolean
  /** An artifact's command, or an agent's own interface, runs once and has none. */
  restart?(): unknown
}

interface Attachment {
  terminal: RestartableTerminal
  connection: Connection
}

/** Each terminal has one view at most: the one that attached last. */
export function terminalHandlers({ sessions, terminals, docks }: Pick<Services, 'sessions' | 'terminals' | 'docks'>) {
  const attachments = new Map<string, Attachment>()

  function replaceViewsOf(replaced: RestartableTerminal): void {
    for (const [view, { terminal, connection }] of attachments) {
      if (terminal !== replaced) continue
      connection.release(`terminal ${view}`)
      connection.outbox.send('terminal', { view, update: { type: 'replaced' } })
    }
  }

  function find(id: string): Target | undefined {
    const docked = docks.get(id)
    if (docked) return { terminal: docked, restart: () => docks.restart(id) }
    const once = terminals.commandOf(id) ?? terminals.guestOf(id)
    if (once) return { terminal: once }
    const session = sessions.get(id)
    if (!session.ok || session.value.kind !== 'terminal') return undefined
    const view = session.value.view()
    const terminal = terminals.of(view)
    return { terminal, startsWhenShown: !view.archived, restart: terminal.start }
  }

  function on<Input extends { terminal: string }>(act: (target: Target, input: Input, caller: Caller) => Answer) {
    return (input: Input, caller: Caller): Answer => {
      const target = find(input.terminal)
      return target ? act(target, input, caller) : fail('That terminal has been closed.', 'not-found')
    }
  }

  return {
    attachTerminal: on(({ terminal, startsWhenShown }, { view, size }, { connection }) => {
      replaceViewsOf(terminal)
      if (terminal.state().type === 'stopped' && startsWhenShown) terminal.start()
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

    restartTerminal: on(async ({ restart }) => {
      await restart?.()
      return ok()
    }),
  } satisfies Partial<Handlers>
}
