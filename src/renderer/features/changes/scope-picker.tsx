import type { Scope } from '#core/changes/changes.ts'
import { useAction } from '../../state/actions.ts'
import { type Choice, Picker } from '../../ui/picker.tsx'

const CHOICES: Choice<Scope>[] = [
  { id: 'turn', name: 'Last turn', description: 'Since your last message' },
  { id: 'session', name: 'Whole session', description: 'Since your first message' },
  { id: 'uncommitted', name: 'Uncommitted', description: 'Since the last commit' },
]

interface Props {
  scope: Scope
  /** The branch that this one would be merged into, if there is one. */
  base: string | undefined
  onScope(scope: Scope): void
}

export function ScopePicker({ scope, base, onScope }: Props) {
  const branch: Choice<Scope> = {
    id: 'branch',
    name: `Against ${base ?? 'its base'}`,
    description: 'The whole branch, committed or not',
  }
  const choices = base !== undefined || scope === 'branch' ? [...CHOICES, branch] : CHOICES
  const next = choices[(choices.findIndex(({ id }) => id === scope) + 1) % choices.length]
  useAction('nextScope', next && (() => onScope(next.id)))
  return <Picker label="Show" side="bottom" value={scope} choices={choices} onChange={onScope} />
}
