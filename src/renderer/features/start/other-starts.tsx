import { Play, Terminal } from 'lucide-react'
import { useState } from 'react'
import { onHost } from '#core/hosts.ts'
import { TERMINAL } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { showNewSession } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'

/** The sessions that need no message: a terminal, and the demo. */
export function OtherStarts({ folder, isFirstRun }: { folder: string; isFirstRun: boolean }) {
  const { agents, home } = useHostState()
  const host = useHostName()
  const [isStarting, setStarting] = useState(false)
  const demo = agents.find((agent) => agent.demo)
  const hasNoAgent = agents.every((agent) => agent.demo || agent.availability.state === 'missing')
  const explainsDemo = isFirstRun || hasNoAgent

  async function start(agent: string): Promise<void> {
    setStarting(true)
    await showNewSession(bridge.createSession({ agent, folder: folder || onHost(host, home) }))
    setStarting(false)
  }

  const demoButton = demo && (
    <Button look={explainsDemo ? undefined : 'quiet'} disabled={isStarting} onClick={() => start(demo.id)}>
      <Play /> Try the demo
    </Button>
  )
  return (
    <>
      {demo && explainsDemo && (
        <section className="demo row">
          <div className="grow">
            <h2>{hasNoAgent ? 'No agent yet?' : 'Want a look around first?'}</h2>
            <p className="muted">A scripted agent fixes a real bug in a throw-away project. It needs no account.</p>
          </div>
          {demoButton}
        </section>
      )}
      <div className="start-others row wrap">
        <Button look="quiet" disabled={isStarting} onClick={() => start(TERMINAL)}>
          <Terminal /> Open a terminal
        </Button>
        {!explainsDemo && demoButton}
      </div>
    </>
  )
}
