import { type FormEvent, useState } from 'react'
import type { Result } from '#core/result.ts'
import type { AgentSettings } from '#core/settings.ts'
import { FormFooter } from './form-footer.tsx'
import { readAgentForm, showVariables, showWords } from './read-agent-form.ts'

interface Props {
  label: string
  /** An agent of the user's own has a command; a built-in one has a path and extra arguments. */
  custom: boolean
  settings: AgentSettings
  pathHint?: string
  onSave(settings: AgentSettings): Promise<Result<void>>
  onClose(): void
}

export function AgentForm({ label, custom, settings, pathHint, onSave, onClose }: Props) {
  const [error, setError] = useState<string>()
  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    const read = readAgentForm(new FormData(event.currentTarget), settings)
    const saved = read.ok ? await onSave(read.value) : read
    if (saved.ok) onClose()
    else setError(saved.error)
  }

  return (
    <form className="agent-form" aria-label={label} onSubmit={submit}>
      {custom ? (
        <>
          <label>
            Name <input className="input" name="name" defaultValue={settings.name} required />
          </label>
          <label>
            Command{' '}
            <input
              className="input mono"
              name="command"
              defaultValue={showWords(settings.command)}
              placeholder="python3 -u agent.py"
              required
            />
          </label>
          <label>
            Speaks
            <select className="input" name="protocol" defaultValue={settings.protocol}>
              <option value="lines">Plain text: a line in, lines out</option>
              <option value="acp">The Agent Client Protocol (ACP)</option>
            </select>
          </label>
          <label>
            Artifacts
            <span className="row">
              <input type="checkbox" name="artifacts" defaultChecked={settings.artifacts} />
              Carry out the artifacts in what it says
            </span>
          </label>
        </>
      ) : (
        <>
          <label>
            Path <input className="input mono" name="path" defaultValue={settings.path} placeholder={pathHint} />
          </label>
          <label>
            Arguments <input className="input mono" name="args" defaultValue={showWords(settings.args)} />
          </label>
        </>
      )}
      <label>
        Environment{' '}
        <textarea
          className="input mono"
          name="env"
          defaultValue={showVariables(settings.env)}
          placeholder="NAME=value, one to a line"
        />
      </label>
      <FormFooter error={error} action="Save" onCancel={onClose} />
    </form>
  )
}
