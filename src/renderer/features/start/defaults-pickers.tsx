import { memo } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import type { ProjectDefaults } from '#core/project.ts'
import { useHostState } from '../../state/hosts.ts'
import { type Choice, Picker } from '../../ui/picker.tsx'
import { AccountPicker } from '../accounts/account-picker.tsx'
import { ModelPickers, ModePicker } from '../composer/choice-pickers.tsx'
import { describeAvailability } from '../settings/availability.tsx'

/** The agent that is wanted, or else the first that its host has. */
export function findAgent(all: AgentInfo[], wanted: string | undefined): AgentInfo | undefined {
  const agents = all.filter(({ demo }) => !demo)
  const found = agents.find(({ availability }) => availability.state !== 'missing')
  return agents.find(({ id }) => id === wanted) ?? found ?? agents[0]
}

/** Another agent has other models. */
export const withAgent = (agent: string): Partial<ProjectDefaults> => ({ agent, model: undefined, effort: undefined })

export const agentChoices = (agents: AgentInfo[]): Choice<string>[] =>
  agents.map(({ id, name, availability }) => ({ id, name, description: describeAvailability(availability).words }))

interface Props extends Pick<ProjectDefaults, 'accounts' | 'model' | 'effort' | 'mode'> {
  agent: AgentInfo
  onChange(changes: Partial<ProjectDefaults>): void
}

/** The agent, model, effort and mode of a session that has not started. Menus are too slow to render at every key. */
export const DefaultsPickers = memo(function DefaultsPickers({
  agent,
  accounts,
  model,
  effort,
  mode = 'ask',
  onChange,
}: Props) {
  const choices = agentChoices(useHostState().agents.filter(({ demo }) => !demo))
  const { models, defaultModel } = agent
  return (
    <>
      <Picker label="Agent" value={agent.id} choices={choices} onChange={(id) => onChange(withAgent(id))} />
      <AccountPicker agent={agent.id} chosen={accounts} onChange={(next) => onChange({ accounts: next })} />
      <ModelPickers models={models} defaultModel={defaultModel} model={model} effort={effort} onChange={onChange} />
      {(agent.conversational || agent.artifacts) && (
        <ModePicker mode={mode} onChange={(chosen) => onChange({ mode: chosen })} />
      )}
    </>
  )
})
