import './worktrees.css'
import { type FocusEvent, useEffect, useState } from 'react'
import { ok, type Result } from '#core/result.ts'
import type { Preparation } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'

/** Stores what the form's `PreparationFields` hold, if it shows them. */
export async function savePreparation(folder: string, form: HTMLFormElement): Promise<Result<void>> {
  const fields = new FormData(form)
  if (fields.get('repository') !== folder) return ok()
  const lines = String(fields.get('copy')).split('\n')
  const copy = lines.map((line) => line.trim()).filter(Boolean)
  return bridge.savePreparation({ folder, setup: String(fields.get('setup')).trim(), copy })
}

/** What makes a repository's new worktrees ready. It is stored on leaving a field, so that no run meets half a command. */
export function PreparationFields({ folder }: { folder: string }) {
  const [stored, setStored] = useState<Result<Preparation>>()
  useEffect(() => void bridge.loadPreparation({ folder }).then(setStored), [folder])
  if (!stored) return null
  if (!stored.ok) return <p className="callout">{stored.error}</p>

  function save({ target: { form } }: FocusEvent<HTMLInputElement | HTMLTextAreaElement>): void {
    if (form) void attempt(savePreparation(folder, form))
  }
  return (
    <div className="preparation">
      <input type="hidden" name="repository" value={folder} />
      <label>
        Set-up command
        <input
          className="input mono"
          name="setup"
          placeholder="npm ci"
          defaultValue={stored.value.setup}
          onBlur={save}
        />
      </label>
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
    </div>
  )
}
