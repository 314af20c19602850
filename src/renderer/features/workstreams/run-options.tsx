import { useEffect } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { MAX_AT_ONCE } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName } from '../../state/hosts.ts'
import { MODE_CHOICES } from '../composer/choice-pickers.tsx'
import { describeAvailability } from '../settings/availability.tsx'
import type { Draft } from './draft.ts'

/** An agent that may only read builds nothing. */
const MODES = MODE_CHOICES.filter(({ id }) => id !== 'plan')
const COUNTS = Array.from({ length: MAX_AT_ONCE }, (_, index) => index + 1)

interface Props {
  agents: AgentInfo[]
  draft: Draft
  onChange(changed: Partial<Draft>): void
}

export function RunOptionFields({ agents, draft, onChange }: Props) {
  const host = useHostName()
  useEffect(() => void bridge.checkAgents({ again: false, host }), [host])
  return (
    <section className="stack" aria-label="Options">
      <div className="fields row wrap">
        <label className="stack grow">
          Agent
          <select className="input" value={draft.agent} onChange={({ target }) => onChange({ agent: target.value })}>
            {agents.map(({ id, name, availability }) => (
              <option key={id} value={id}>
                {availability.state === 'missing' ? `${name} (${describeAvailability(availability).words})` : name}
              </option>
            ))}
          </select>
        </label>
        <label className="stack grow">
          Mode
          <select
            className="input"
            value={draft.mode}
            onChange={({ target }) => onChange({ mode: MODES[target.selectedIndex]?.id })}
          >
            {MODES.map(({ id, name, description }) => (
              <option key={id} value={id} title={description}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label className="stack">
          At once
          <select
            className="input"
            value={draft.atOnce}
            onChange={({ target }) => onChange({ atOnce: Number(target.value) })}
          >
            {COUNTS.map((count) => (
              <option key={count}>{count}</option>
            ))}
          </select>
        </label>
      </div>
      <label className="row">
        <input type="checkbox" checked={draft.review} onChange={({ target }) => onChange({ review: target.checked })} />
        Review each diff before it {draft.pullRequests ? 'is pushed' : 'merges'}
      </label>
      <label className="row">
        <input
          type="checkbox"
          checked={draft.pullRequests === true}
          onChange={({ target }) => onChange({ pullRequests: target.checked })}
        />
        Open a pull request for each, in place of merging here
      </label>
    </section>
  )
}
