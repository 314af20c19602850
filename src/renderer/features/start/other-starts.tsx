import { Play, Terminal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { onHost } from '#core/hosts.ts'
import { TERMINAL } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { showNewSession } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { startTour } from '../tour/tour.ts'

interface Props {
  folder: string
  isFirstRun: boolean
  /** Drawn below the demo's offer, which a long list would push out of the window. */
  children: ReactNode
}

/** What starts with no message: a terminal, and the demo. */
export function OtherStarts({ folder, isFirstRun, children }: Props) {
  const { agents, home } = useHostState()
  const host = useHostName()
  const [isStarting, setStarting] = useState(false)
  const demo = agents.find((agent) => agent.demo)
  const hasNoAgent = agents.every((agent) => agent.demo || agent.availability.state === 'missing')
  const explainsDemo = isFirstRun || hasNoAgent

  async function start(begin: () => Promise<void>): Promise<void> {
    setStarting(true)
    await begin()
    setStarting(false)
  }

  const openTerminal = () =>
    showNewSession(bridge.createSession({ agent: TERMINAL, folder: folder || onHost(host, home) }))

  const demoButton = demo && (
    <Button look={explainsDemo ? undefined : 'quiet'} disabled={isStarting} onClick={() => start(startTour)}>
      <Play /> Try the demo
    </Button>
  )
  return (
    <>
      {demo && explainsDemo && (
        <section className="demo row">
          <div className="grow">
            <h2>{hasNoAgent ? 'No agent yet?' : 'Want a look around first?'}</h2>
            <p className="muted">A short tour of three real tasks, with a scripted agent. It needs no account.</p>
          </div>
          {demoButton}
        </section>
      )}
      {children}
      <div className="start-others row wrap">
        <Button look="quiet" disabled={isStarting} onClick={() => start(openTerminal)}>
          <Terminal /> Open a terminal
        </Button>
        {!explainsDemo && demoButton}
      </div>
    </>
  )
}
