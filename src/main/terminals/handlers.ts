import type { Events } from '#core/ipc/contract.ts'
import { ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Handlers } from '../api/handlers.ts'
import type { Services } from '../services.ts'
import type { Shell } from './shell.ts'

/** The page's operations on terminals. It shows one at a time. */
export function connectTerminals({ sessions, shells }: Services, send: (event: Events['terminal']) => void) {
  let shown: { view: string; shell: Shell } | undefined

  function hide(): void {
    shown?.shell.detach()
    shown = undefined
  }

  function on<Input extends { session: string }>(act: (shell: Shell, input: Input, of: SessionView) => Result<void>) {
    return (input: Input): Result<void> => {
      const session = sessions.get(input.session)
      if (!session.ok) return session
      const view = session.value.view()
      return act(shells.guestOf(view.id) ?? shells.of(view), input, view)
    }
  }

  const handlers = {
    attachTerminal: on((shell, { view, size }, { id, archived }) => {
      hide()
      shown = { view, shell }
      if (shell.state().type === 'stopped' && !archived && !shells.guestOf(id)) shell.start()
      return ok(shell.attach((update) => send({ view, update }), size))
    }),
    detachTerminal: ({ view }) => ok(view === shown?.view ? hide() : undefined),
    acknowledgeTerminal: ({ view, chars }) => ok(view === shown?.view ? shown.shell.acknowledge(chars) : undefined),
    resizeTerminal: on((shell, { size }) => ok(shell.resize(size))),
    writeTerminal: on((shell, { text, binary }) => shell.write(binary ? Buffer.from(text, 'latin1') : text)),
    restartTerminal: on((shell, { session }) => ok(shells.guestOf(session) ? undefined : shell.start())),
    setTerminalPalette: ({ palette }) => ok(shells.setPalette(palette)),
  } satisfies Partial<Handlers>

  return { handlers, hide }
}
