import { type KeyboardEvent, useState } from 'react'
import type { ChangedFile } from '#core/changes/changes.ts'
import { MAX_COMMIT_MESSAGE_CHARS } from '#core/contract/limits.ts'
import type { Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { hasMod } from '../../ui/keys.ts'
import { filesTouched } from './use-changes.ts'

/** The message outlives the dialog, so closing it to mend what a hook refused does not cost it. */
export function CommitButton({ session, files }: { session: string; files: ChangedFile[] }) {
  // The files are fixed when the dialog opens: what is committed is what was read.
  const [offered, setOffered] = useState<ChangedFile[]>()
  const [skipped, setSkipped] = useState<string[]>([])
  const [message, setMessage] = useState('')
  const [busy, setBusy] = useState(false)

  const chosen = offered?.filter(({ path }) => !skipped.includes(path)) ?? []

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.key === 'Enter' && hasMod(event.nativeEvent)) event.currentTarget.form?.requestSubmit()
  }

  async function commit(): Promise<Result<void>> {
    setBusy(true)
    const paths = chosen.flatMap(({ path, renamedFrom }) => (renamedFrom === undefined ? [path] : [renamedFrom, path]))
    const committed = await bridge.commitFiles({ session, paths, message })
    if (committed.ok) setMessage('')
    setBusy(false)
    filesTouched.emit()
    return committed
  }

  if (files.length === 0 && !offered) return <span className="muted small">Nothing left to commit</span>
  return (
    <>
      <Button disabled={busy} onClick={() => setOffered(files)}>
        {busy ? 'Committing…' : 'Commit…'}
      </Button>
      {offered && (
        <RefusableDialog
          title={`Commit ${count(chosen.length, 'file')}`}
          action={busy ? 'Committing…' : 'Commit'}
          disabled={chosen.length === 0}
          onSubmit={commit}
          onClose={() => setOffered(undefined)}
        >
          <textarea
            className="input"
            aria-label="Commit summary"
            placeholder="What changed, and why"
            required
            rows={3}
            maxLength={MAX_COMMIT_MESSAGE_CHARS}
            value={message}
            onChange={(event) => setMessage(event.target.value)}
            onKeyDown={onKeyDown}
          />
          <fieldset className="path-list mono" aria-label="Files to commit">
            {offered.map(({ path, renamedFrom }) => (
              <label key={path} className="commit-file" title={path}>
                <input
                  type="checkbox"
                  checked={!skipped.includes(path)}
                  onChange={({ target }) =>
                    setSkipped(target.checked ? skipped.filter((other) => other !== path) : [...skipped, path])
                  }
                />
                <span className="ellipsis">{renamedFrom === undefined ? path : `${renamedFrom} → ${path}`}</span>
              </label>
            ))}
          </fieldset>
          <p className="muted">
            Each file is committed whole, as it is now. Anything else that is staged stays staged.
          </p>
        </RefusableDialog>
      )}
    </>
  )
}
