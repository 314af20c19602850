import type { Events } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import type { Services } from '../services.ts'
import type { Shell } from '../sessions/terminals/shell.ts'
import type { Handlers } from './handlers.ts'

/** The page's operations on terminals. Each terminal has one view at most. */
export function connectTerminals({ sessions, shells }: Services, send: (event: Events['terminal']) => void) {
  const shown = new Map<string, Shell>()

  function detach(view: string): void {
    shown.get(view)?.detach()
    shown.delete(view)
  }

  function hide(only?: Shell): void {
    for (const [view, shell] of shown) if (!only || shell === only) detach(view)
  }

  /** `session` may also name an artifact's command. That, like a guest, runs once and is never started from here. */
  function on<Input extends { session: string }>(
    act: (shell: Shell, input: Input, of: { once: boolean; archived?: boolean }) => Result<void>,
  ) {
    return (input: Input): Result<void> => {
      const once = shells.commandOf(input.session) ?? shells.guestOf(input.session)
      if (once) return act(once, input, { once: true })
      const session = sessions.get(input.session)
      if (!session.ok) return session
      const view = session.value.view()
      return act(shells.of(view), input, { once: false, archived: view.archived })
    }
  }

  const handlers = {
    attachTerminal: on((shell, { view, size }, { once, archived }) => {
      hide(shell)
      shown.set(view, shell)
      if (shell.state().type === 'stopped' && !archived && !once) shell.start()
      return ok(shell.attach((update) => send({ view, update }), size))
    }),
    detachTerminal: ({ view }) => ok(detach(view)),
    acknowledgeTerminal: ({ view, chars }) => ok(shown.get(view)?.acknowledge(chars)),
    resizeTerminal: on((shell, { size }) => ok(shell.resize(size))),
    writeTerminal: on((shell, { text, binary }) => shell.write(binary ? Buffer.from(text, 'latin1') : text)),
    restartTerminal: on((shell, _, { once }) => ok(once ? undefined : shell.start())),
    setTerminalPalette: ({ palette }) => ok(shells.setPalette(palette)),
  } satisfies Partial<Handlers>

  return { handlers, hide }
}
