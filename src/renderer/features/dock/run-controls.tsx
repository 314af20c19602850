import { Play, SquareTerminal } from 'lucide-react'
import type { SessionView } from '#core/session/session.ts'
import { useDock } from '../../state/docks.ts'
import { useKeys } from '../../state/keys.ts'
import { openSidePanel } from '../../state/side-panel.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { isLive, openTerminal, run } from './actions.tsx'
import { showInDock } from './layout.ts'

/** In a session's header: Run, and what the workspace serves. */
export function RunControls({ session }: { session: SessionView }) {
  const { terminals, ports } = useDock(session.workspace)
  const runKeys = useKeys('run')
  const terminalKeys = useKeys('terminal')
  const running = terminals.find((terminal) => terminal.kind === 'run' && isLive(terminal))
  const [first, ...others] = ports
  const shownPorts = others.length > 0 ? `:${first?.port} +${others.length}` : `:${first?.port}`
  return (
    <>
      {!running && (
        <Button look="quiet" className="run-button" title={`Run the project. ${runKeys}`} onClick={() => run(session)}>
          <Play /> <span>Run</span>
        </Button>
      )}
      {running && !first && (
        <Button
          className="serving"
          title="Show its terminal"
          onClick={() => showInDock(session, running.id, { focus: true })}
        >
          <Dot tone="working" label="Running" /> <span className="ellipsis">{running.name}</span>
        </Button>
      )}
      {first && (
        <Button
          className="serving"
          aria-label={`Preview ${first.name} ${shownPorts}`}
          title={`Preview. Listening: ${ports.map(({ name, port }) => `${name} :${port}`).join(', ')}`}
          onClick={() => openSidePanel({ session: session.id, tab: 'preview' })}
        >
          <Dot tone="ok" />
          <span className="serving-name ellipsis">{first.name}</span>
          <span className="muted">{shownPorts}</span>
        </Button>
      )}
      {terminals.length === 0 && (
        <Button
          look="icon"
          aria-label="Open a terminal"
          title={`Open a terminal. ${terminalKeys}`}
          onClick={() => openTerminal(session)}
        >
          <SquareTerminal />
        </Button>
      )}
    </>
  )
}
