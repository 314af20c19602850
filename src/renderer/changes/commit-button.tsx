import { type KeyboardEvent, useState } from 'react'
import { MAX_COMMIT_MESSAGE_CHARS } from '#core/ipc/limits.ts'
import { count } from '#core/text.ts'
import { bridge } from '../bridge.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { hasMod } from '../ui/keys.ts'
import { attempt } from '../ui/toast.tsx'
import { filesTouched } from './use-changes.ts'

/** The message outlives the dialog, so a hook that refuses the commit does not cost it. */
export function CommitButton({ session, paths }: { session: string; paths: string[] }) {
  // The files are fixed when the dialog opens: what is committed is what was read.
  const [offered, setOffered] = useState<string[]>()
  const [skipped, setSkipped] = useState<string[]>([])
  const [message, setMessage] = useState('')
  const [busy, setBusy] = useState(false)

  const chosen = offered?.filter((path) => !skipped.includes(path)) ?? []

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.key === 'Enter' && hasMod(event.nativeEvent) && chosen.length > 0)
      event.currentTarget.form?.requestSubmit()
  }

  async function commit(): Promise<void> {
    setBusy(true)
    const committed = await attempt(bridge.commitFiles({ session, paths: chosen, message }))
    if (committed.ok) setMessage('')
    setBusy(false)
    filesTouched.emit()
  }

  if (paths.length === 0 && !offered) return <span className="muted small">Nothing left to commit</span>
  return (
    <>
      <Button disabled={busy} onClick={() => setOffered(paths)}>
        {busy ? 'Committing…' : 'Commit…'}
      </Button>
      {offered && (
        <Dialog
          title={`Commit ${count(chosen.length, 'file')}`}
          action="Commit"
          disabled={chosen.length === 0}
          onSubmit={() => void commit()}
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
            {offered.map((path) => (
              <label key={path} className="commit-file" title={path}>
                <input
                  type="checkbox"
                  checked={!skipped.includes(path)}
                  onChange={({ target }) =>
                    setSkipped(target.checked ? skipped.filter((other) => other !== path) : [...skipped, path])
                  }
                />
                <span className="ellipsis">{path}</span>
              </label>
            ))}
          </fieldset>
          <p className="muted">
            Each file is committed whole, as it is now. Anything else that is staged stays staged.
          </p>
        </Dialog>
      )}
    </>
  )
}
