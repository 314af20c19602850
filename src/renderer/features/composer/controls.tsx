import { useAtomValue } from 'jotai'
import { memo } from 'react'
import type { Mode } from '#core/policy/request.ts'
import type { ModelChoice, SessionUsage, SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { formatCost } from '../../ui/format.ts'
import { type Choice, Picker } from '../../ui/picker.tsx'
import { attempt } from '../../ui/toast.tsx'
import { pendingModeAtom, setMode } from './mode-cycle.ts'

export const MODE_CHOICES: Choice<Mode>[] = [
  { id: 'ask', name: 'Ask first', description: 'Reading in this folder passes. Everything else waits for you.' },
  { id: 'edits', name: 'Accept edits', description: 'File edits inside this folder pass too.' },
  { id: 'plan', name: 'Plan', description: 'Read only: the agent proposes, and changes nothing.' },
  { id: 'auto', name: 'Auto', description: 'Everything passes that the guard allows.' },
]

function ModePicker({ session }: { session: SessionView }) {
  const pending = useAtomValue(pendingModeAtom)
  const shown = pending?.session === session.id ? pending.mode : session.mode
  return <Picker label="Mode" value={shown} choices={MODE_CHOICES} onChange={(mode) => setMode(session.id, mode)} />
}

const setEffort = (session: string, effort: string) => attempt(bridge.setEffort({ session, effort: effort || null }))

/** The agent does not say which model is its default, so that choice offers the levels that all models share. */
function effortsOf(models: ModelChoice[], model: string | null): string[] {
  if (model) return models.find(({ id }) => id === model)?.efforts ?? []
  const lists = models.flatMap(({ efforts }) => (efforts ? [efforts] : []))
  return lists[0]?.filter((level) => lists.every((list) => list.includes(level))) ?? []
}

function effortName(level: string): string {
  return `${level === 'xhigh' ? 'Extra high' : level.charAt(0).toUpperCase() + level.slice(1)} effort`
}

function EffortPicker({ session, models }: { session: SessionView; models: ModelChoice[] }) {
  const levels = effortsOf(models, session.model)
  if (levels.length === 0 && !session.effort) return null
  const choices = [{ id: '', name: 'Default effort' }, ...levels.map((id) => ({ id, name: effortName(id) }))]
  return (
    <Picker
      label="Effort"
      value={session.effort ?? ''}
      choices={choices}
      onChange={(id) => setEffort(session.id, id)}
    />
  )
}

function ModelPicker({ session, models }: { session: SessionView; models: ModelChoice[] }) {
  if (models.length === 0 && session.model === null) return null
  async function choose(model: string): Promise<void> {
    if (session.effort && !effortsOf(models, model).includes(session.effort)) await setEffort(session.id, '')
    await attempt(bridge.setModel({ session: session.id, model: model || null }))
  }
  return (
    <Picker
      label="Model"
      value={session.model ?? ''}
      choices={[{ id: '', name: 'Default model' }, ...models]}
      onChange={choose}
    />
  )
}

interface PickersProps {
  session: SessionView
  models: ModelChoice[]
  hasModes?: boolean
}

/** Menus are slow to render, and the composer renders at every key. */
export const Pickers = memo(({ session, models, hasModes }: PickersProps) => (
  <>
    <ModelPicker session={session} models={models} />
    <EffortPicker session={session} models={models} />
    {hasModes && <ModePicker session={session} />}
  </>
))

export const UsageNote = memo(({ usage }: { usage: SessionUsage }) => {
  const { context, costUsd, inputTokens, cachedTokens, outputTokens } = usage
  const facts = [
    context && context.size > 0 && `${Math.ceil((100 * context.used) / context.size)}% of context`,
    costUsd > 0 && formatCost(costUsd),
  ]
  const tokens = `${inputTokens.toLocaleString('en')} tokens in, ${cachedTokens.toLocaleString('en')} cached, ${outputTokens.toLocaleString('en')} out`
  return (
    <span className="usage ellipsis muted small" title={tokens}>
      {facts.filter(Boolean).join(' · ')}
    </span>
  )
})
