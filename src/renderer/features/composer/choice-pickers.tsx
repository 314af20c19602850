import { ShieldCheck, ShieldOff } from 'lucide-react'
import { useState } from 'react'
import type { CommandId } from '#core/commands.ts'
import type { Mode } from '#core/policy/request.ts'
import type { ModelChoice } from '#core/session/session.ts'
import { useAction } from '../../state/actions.ts'
import { type Choice, Picker, type PickerProps } from '../../ui/picker.tsx'

export const MODE_CHOICES: Choice<Mode>[] = [
  { id: 'ask', name: 'Ask first', description: 'Reading in this folder passes. Everything else waits for you.' },
  { id: 'edits', name: 'Accept edits', description: 'File edits inside this folder pass too.' },
  { id: 'plan', name: 'Plan', description: 'Read only: the agent proposes, and changes nothing.' },
  { id: 'auto', name: 'Auto', description: 'Everything passes that the guard allows.' },
]

interface InPane {
  /** It is in the pane that the user is not in, so no command opens it. */
  isAside?: boolean
}

/** A picker that a command opens too. */
function CommandPicker<Id extends string>({
  command,
  isAside,
  ...props
}: PickerProps<Id> & InPane & { command: CommandId }) {
  const [open, setOpen] = useState(false)
  useAction(command, isAside ? undefined : () => setOpen(true))
  return <Picker {...props} menu={{ open, onOpenChange: setOpen }} />
}

interface ModePickerProps extends InPane {
  mode: Mode
  sandboxed?: 'sandboxed' | 'not sandboxed'
  onChange(mode: Mode): void
}

export function ModePicker({ mode, sandboxed, isAside, onChange }: ModePickerProps) {
  return (
    <CommandPicker
      command="mode"
      isAside={isAside}
      label="Mode"
      icon={sandboxed === 'not sandboxed' ? <ShieldOff color="var(--waiting)" /> : <ShieldCheck />}
      note={sandboxed}
      value={mode}
      choices={MODE_CHOICES}
      onChange={onChange}
    />
  )
}

/** What is missing is left to the agent. */
export interface ModelSettings {
  model?: string
  effort?: string
}

/** For a default model that the agent does not list, these are the levels that all its models share. */
function effortsOf(models: ModelChoice[], model: string | undefined): string[] {
  const listed = models.find(({ id }) => id === model)
  if (listed) return listed.efforts ?? []
  const lists = models.flatMap(({ efforts }) => (efforts ? [efforts] : []))
  return lists[0]?.filter((level) => lists.every((list) => list.includes(level))) ?? []
}

function effortName(level: string): string {
  return `${level === 'xhigh' ? 'Extra high' : level.charAt(0).toUpperCase() + level.slice(1)} effort`
}

function defaultChoice(models: ModelChoice[], defaultModel: string | undefined): Choice<string> {
  if (defaultModel === undefined) {
    return { id: '', name: 'Default model', description: 'The agent says which when it first answers.' }
  }
  const brief = models.find(({ id }) => id === defaultModel)?.name ?? defaultModel
  return { id: '', name: `Default · ${brief}`, brief }
}

interface Props extends ModelSettings, InPane {
  models: ModelChoice[]
  defaultModel?: string
  onChange(settings: ModelSettings): void
}

/** The model and its reasoning effort. Each is shown only where there is something to say about it. */
export function ModelPickers({ models, defaultModel, model, effort, isAside, onChange }: Props) {
  const levels = effortsOf(models, model ?? defaultModel)

  function chooseModel(chosen: string): void {
    const keepsEffort = effort !== undefined && effortsOf(models, chosen || defaultModel).includes(effort)
    onChange({ model: chosen || undefined, effort: keepsEffort ? effort : undefined })
  }

  return (
    <>
      {(models.length > 0 || model !== undefined || defaultModel !== undefined) && (
        <CommandPicker
          command="model"
          isAside={isAside}
          label="Model"
          className="model-picker"
          value={model ?? ''}
          choices={[defaultChoice(models, defaultModel), ...models]}
          onChange={chooseModel}
        />
      )}
      {(levels.length > 0 || effort !== undefined) && (
        <CommandPicker
          command="effort"
          isAside={isAside}
          label="Effort"
          value={effort ?? ''}
          choices={[
            { id: '', name: 'Default effort', brief: 'Effort' },
            ...levels.map((id) => ({ id, name: effortName(id) })),
          ]}
          onChange={(chosen) => onChange({ model, effort: chosen || undefined })}
        />
      )}
    </>
  )
}
