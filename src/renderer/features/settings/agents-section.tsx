import './agents.css'
import { useSetAtom } from 'jotai'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { BUILDER } from '#core/builder.ts'
import { TERMINAL } from '#core/session/session.ts'
import type { AgentSettings } from '#core/settings.ts'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.tsx'
import { AgentForm } from './agent-form.tsx'
import { AvailabilityBadge, AvailabilityHelp, LookAgain } from './availability.tsx'
import { newAgentType } from './read-agent-form.ts'

function AgentEntry({ agent }: { agent: AgentInfo }) {
  const { id, name, custom, availability } = agent
  const host = useHostName()
  const own = useHostState().settings.agents[id] ?? {}
  const [doing, setDoing] = useState<'editing' | 'removing'>()
  const save = (settings: AgentSettings) => bridge.configureAgent({ agent: id, settings, host })
  const setScreen = useSetAtom(screenAtom)
  const close = () => setDoing(undefined)
  return (
    <section className="agent stack" aria-label={name}>
      <div className="row">
        <h3>{name}</h3>
        <code className="grow ellipsis muted">{id}</code>
        <AvailabilityBadge agent={agent} />
        {id === BUILDER ? (
          <Button look="quiet" onClick={() => setScreen({ name: 'settings', page: 'builder', host })}>
            Edit
          </Button>
        ) : (
          <Button
            look="quiet"
            aria-expanded={doing === 'editing'}
            onClick={() => setDoing(doing ? undefined : 'editing')}
          >
            Edit
          </Button>
        )}
        {custom && (
          <Button look="quiet" onClick={() => setDoing('removing')}>
            Remove
          </Button>
        )}
      </div>
      {doing === 'editing' && (
        <>
          <AvailabilityHelp agent={agent} />
          <AgentForm
            label={`Edit ${name}`}
            custom={custom}
            settings={custom ? { name, ...own } : own}
            pathHint={availability.state === 'found' ? availability.path : `Where ${agent.command} is`}
            onSave={save}
            onClose={close}
          />
        </>
      )}
      {doing === 'removing' && (
        <Dialog title={`Remove ${name}?`} action="Remove" danger onSubmit={() => attempt(save({}))} onClose={close}>
          <p className="muted">Its sessions stay readable, but cannot go on.</p>
        </Dialog>
      )}
    </section>
  )
}

export function AgentsSection() {
  const host = useHostName()
  const { agents, settings } = useHostState()
  const [adding, setAdding] = useState(false)
  const taken = [TERMINAL, ...agents.map(({ id }) => id), ...Object.keys(settings.agents)]
  const add = (own: AgentSettings) =>
    bridge.configureAgent({ agent: newAgentType(own.name ?? '', taken), settings: own, host })
  return (
    <section className="stack">
      <div className="row">
        <h2 className="grow">Agents</h2>
        <LookAgain />
      </div>
      <div className="agents">
        {agents
          .filter(({ demo }) => !demo)
          .map((agent) => (
            <AgentEntry key={agent.id} agent={agent} />
          ))}
        <div className="agent">
          {adding ? (
            <AgentForm label="New agent" custom settings={{}} onSave={add} onClose={() => setAdding(false)} />
          ) : (
            <Button onClick={() => setAdding(true)}>
              <Plus /> Add a command or an ACP agent
            </Button>
          )}
        </div>
      </div>
    </section>
  )
}
