import { useAtomValue } from 'jotai'
import { Bot, Hourglass, SquareTerminal, TriangleAlert } from 'lucide-react'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { minuteAtom } from '../../state/clock.ts'
import { Button } from '../../ui/button.tsx'
import { formatWhen } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'

/** When a usage limit ends, as a sentence. There is none once it has ended, and it is empty if that is no date. */
export function useLimitReset(resetsAt: number | undefined): string | undefined {
  const now = useAtomValue(minuteAtom)
  if (resetsAt === undefined || resetsAt <= now) return undefined
  const when = formatWhen(resetsAt, now)
  return when && `It resets ${when}.`
}

/** What the agent is doing outside the turn, and what holds it back. */
export function AgentStatus({ session: { id: session, failure, live = {} } }: { session: SessionView }) {
  const { tasks = [], failedServers = [], limitResetsAt } = live
  const reset = useLimitReset(limitResetsAt)
  return (
    <>
      {/* After a failure, its own bar says this. */}
      {reset !== undefined && !failure && (
        <p className="agent-note row" role="status">
          <Hourglass />
          {`Usage limit reached. ${reset}`.trim()}
        </p>
      )}
      {failedServers.length > 0 && (
        <p className="agent-note row" role="status">
          <TriangleAlert />
          <span className="grow">
            MCP {failedServers.length === 1 ? 'server' : 'servers'} failed to start: {failedServers.join(', ')}
          </span>
        </p>
      )}
      {tasks.length > 0 && (
        <ul className="queue" aria-label="Background work">
          {tasks.map(({ id, kind, title }) => (
            <li key={id} className="row">
              {kind === 'subagent' ? <Bot /> : <SquareTerminal />}
              <span className="grow ellipsis">{title}</span>
              <Button
                look="quiet"
                aria-label={`Stop ${title}`}
                onClick={() => attempt(bridge.stopTask({ session, task: id }))}
              >
                Stop
              </Button>
            </li>
          ))}
        </ul>
      )}
    </>
  )
}
