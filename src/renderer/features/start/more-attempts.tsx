import { Plus, X } from 'lucide-react'
import type { AgentInfo } from '#core/agent.ts'
import { MAX_ATTEMPTS } from '#core/session/attempt.ts'
import { useAction } from '../../state/actions.ts'
import { useHostState } from '../../state/hosts.ts'
import { useKeys } from '../../state/keys.ts'
import { Button } from '../../ui/button.tsx'
import { Picker } from '../../ui/picker.tsx'
import { ModelPickers, type ModelSettings } from '../composer/choice-pickers.tsx'
import { agentChoices } from './defaults-pickers.tsx'

/** Who makes one attempt. */
export interface Contender extends ModelSettings {
  agent: string
}

interface Props {
  /** Those after the first, whose agent is chosen in the composer. */
  more: Contender[]
  onChange(more: Contender[]): void
}

function useContenders(): AgentInfo[] {
  return useHostState().agents.filter(({ demo, terminal }) => !demo && !terminal)
}

/** Adds an agent that is installed and has no attempt yet, or else the first one again. */
export function AddAttempt({ first, more, onChange }: Props & { first: string }) {
  const taken = [first, ...more.map(({ agent }) => agent)]
  const fresh = useContenders().find(({ id, availability }) => availability.state === 'found' && !taken.includes(id))
  const keys = useKeys('addAttempt')
  const add = taken.length < MAX_ATTEMPTS ? () => onChange([...more, { agent: fresh?.id ?? first }]) : undefined
  useAction('addAttempt', add)
  return (
    <Button look="quiet" disabled={!add} title={`Give the task to another agent or model too. ${keys}`} onClick={add}>
      <Plus /> Add an attempt
    </Button>
  )
}

export function MoreAttempts({ more, onChange }: Props) {
  const agents = useContenders()
  return more.map(({ agent, model, effort }, index) => {
    const { models = [], defaultModel } = agents.find(({ id }) => id === agent) ?? {}
    const name = `Attempt ${index + 2}`
    const change = (next: Contender) => onChange(more.with(index, next))
    return (
      <fieldset key={index} className="start-attempt row wrap" aria-label={name}>
        <span className="muted small">{name}</span>
        <Picker
          label="Agent"
          side="bottom"
          value={agent}
          choices={agentChoices(agents)}
          onChange={(id) => change({ agent: id })}
        />
        <ModelPickers
          models={models}
          defaultModel={defaultModel}
          model={model}
          effort={effort}
          isAside
          onChange={(settings) => change({ agent, ...settings })}
        />
        <Button
          look="icon"
          aria-label={`Remove attempt ${index + 2}`}
          onClick={() => onChange(more.toSpliced(index, 1))}
        >
          <X />
        </Button>
      </fieldset>
    )
  })
}
