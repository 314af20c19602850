import './projects.css'
import { type FocusEvent, useEffect, useState } from 'react'
import type { ProjectCommands } from '#core/project.ts'
import { ok, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'

/** Stores what the form's `CommandFields` hold, if it shows them. */
export async function saveCommands(folder: string, form: HTMLFormElement): Promise<Result<void>> {
  const fields = new FormData(form)
  if (fields.get('repository') !== folder) return ok()
  const lines = String(fields.get('copy')).split('\n')
  const copy = lines.map((line) => line.trim()).filter(Boolean)
  const [run, verify] = ['run', 'verify'].map((name) => (fields.has(name) ? String(fields.get(name)) : undefined))
  return bridge.saveCommands({ folder, setup: String(fields.get('setup')).trim(), copy, run, verify })
}

/** A repository's commands, for a form. They are stored on leaving a field, so that no run meets half a command. */
export function CommandFields({ folder, withRun }: { folder: string; withRun?: boolean }) {
  const [stored, setStored] = useState<Result<ProjectCommands>>()
  useEffect(() => void bridge.loadCommands({ folder }).then(setStored), [folder])
  if (!stored) return null
  if (!stored.ok) return <p className="callout">{stored.error}</p>

  function save({ target: { form } }: FocusEvent<HTMLInputElement | HTMLTextAreaElement>): void {
    if (form) void attempt(saveCommands(folder, form))
  }
  const commandField = (name: 'setup' | 'run' | 'verify', label: string, placeholder: string) => (
    <label>
      {label}
      <input
        className="input mono"
        name={name}
        placeholder={placeholder}
        defaultValue={stored.value[name]}
        onBlur={save}
      />
    </label>
  )

  return (
    <div className="project-fields">
      <input type="hidden" name="repository" value={folder} />
      {commandField('setup', 'Set-up command', 'npm ci')}
      <label>
        Files to copy
        <textarea
          className="input mono"
          name="copy"
          placeholder="Ignored files, one a line, such as .env"
          defaultValue={stored.value.copy.join('\n')}
          onBlur={save}
        />
      </label>
      {withRun && commandField('run', 'Run command', 'npm run dev -- --port $PORT')}
      {withRun && commandField('verify', 'Check command', 'npm test')}
    </div>
  )
}
