import { useAtomValue } from 'jotai'
import type { Mode } from '#core/policy/request.ts'
import type { ModelChoice, SessionUsage, SessionView } from '#core/session/session.ts'
import { bridge } from '../bridge.ts'
import { formatCost } from '../ui/format.ts'
import { type Choice, Picker } from '../ui/picker.tsx'
import { attempt } from '../ui/toast.tsx'
import { pendingModeAtom, setMode } from './mode-cycle.ts'

const MODE_CHOICES: Choice<Mode>[] = [
  { id: 'ask', name: 'Ask first', description: 'Reading in this folder passes. Everything else waits for you.' },
  { id: 'edits', name: 'Accept edits', description: 'File edits inside this folder pass too.' },
  { id: 'plan', name: 'Plan', description: 'Read only: the agent proposes, and changes nothing.' },
  { id: 'auto', name: 'Auto', description: 'Everything passes that the guard allows.' },
]

export function ModePicker({ session }: { session: SessionView }) {
  const pending = useAtomValue(pendingModeAtom)
  const shown = pending?.session === session.id ? pending.mode : session.mode
  return <Picker label="Mode" value={shown} choices={MODE_CHOICES} onChange={(mode) => setMode(session.id, mode)} />
}

export function ModelPicker({ session, models }: { session: SessionView; models: ModelChoice[] }) {
  if (models.length === 0 && session.model === null) return null
  const choose = (model: string) => attempt(bridge.setModel({ session: session.id, model: model || null }))
  return (
    <Picker
      label="Model"
      value={session.model ?? ''}
      choices={[{ id: '', name: 'Default model' }, ...models]}
      onChange={choose}
    />
  )
}

export function UsageNote({ usage }: { usage: SessionUsage }) {
  const { context, costUsd, inputTokens, cachedTokens, outputTokens } = usage
  const facts = [
    context && context.size > 0 && `${Math.ceil((100 * context.used) / context.size)}% of context`,
    costUsd > 0 && formatCost(costUsd),
  ]
  const tokens = `${inputTokens.toLocaleString('en')} tokens in, ${cachedTokens.toLocaleString('en')} cached, ${outputTokens.toLocaleString('en')} out`
  return (
    <span className="usage grow ellipsis muted small" title={tokens}>
      {facts.filter(Boolean).join(' · ')}
    </span>
  )
}
