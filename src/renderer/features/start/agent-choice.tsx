import '../settings/agents.css'
import { useSetAtom } from 'jotai'
import type { AgentInfo } from '#core/agent.ts'
import { screenAtom } from '../../state/app.ts'
import { useHostName } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { AvailabilityBadge, AvailabilityHelp, LookAgain } from '../settings/availability.tsx'

export function AgentChoice({
  agents,
  chosen,
  onChoose,
}: {
  agents: AgentInfo[]
  chosen?: AgentInfo
  onChoose(id: string): void
}) {
  const host = useHostName()
  const setScreen = useSetAtom(screenAtom)
  return (
    <section className="stack">
      <div className="row">
        <h2 className="grow">Agent</h2>
        <LookAgain />
        <Button look="quiet" onClick={() => setScreen({ name: 'settings', page: 'agents', host })}>
          Add one or set a path
        </Button>
      </div>
      <fieldset className="agents" aria-label="Agent">
        {agents.map((agent) => (
          <div key={agent.id} className="agent stack">
            <label className="row">
              <input type="radio" name="agent" checked={agent === chosen} onChange={() => onChoose(agent.id)} />
              <span className="agent-name grow">{agent.name}</span>
              <AvailabilityBadge agent={agent} />
            </label>
            {agent === chosen && <AvailabilityHelp agent={agent} />}
          </div>
        ))}
      </fieldset>
    </section>
  )
}
