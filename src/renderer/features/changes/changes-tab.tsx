import './changes.css'
import { useSetAtom } from 'jotai'
import { Undo2 } from 'lucide-react'
import { useCallback, useState } from 'react'
import type { ChangedFile, Scope } from '#core/changes/changes.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { Picker } from '../../ui/picker.tsx'
import { OverlapWarnings } from '../worktrees/overlap-warnings.tsx'
import { CommitButton } from './commit-button.tsx'
import { FileButton } from './file-button.tsx'
import { askToRestoreAtom } from './restore-dialog.tsx'
import { Review } from './review.tsx'
import type { ScopedChanges } from './use-changes.ts'

const SCOPE_CHOICES = [
  { id: 'session', name: 'Whole session', description: 'Since your first message' },
  { id: 'turn', name: 'Last turn', description: 'Since your last message' },
] as const

interface Props {
  session: string
  changes: ScopedChanges | undefined
  onScope(scope: Scope): void
}

export function ChangesTab({ session, changes, onScope }: Props) {
  const [reviewed, setReviewed] = useState<string>()
  const askToRestore = useSetAtom(askToRestoreAtom)
  const scope = changes?.scope ?? 'session'
  const readTexts = useCallback((path: string) => bridge.changedTexts({ session, scope, path }), [session, scope])
  if (!changes) return <p className="changes-remark muted">Looking for changes…</p>
  const { files, total, remark, checkpoints } = changes
  const revert = ({ path, renamedFrom }: ChangedFile) =>
    askToRestore({ session, restoration: { kind: 'revert', scope, path, renamedFrom } })
  const sum = (side: 'added' | 'removed') => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0)

  return (
    <>
      {checkpoints.length > 0 && (
        <div className="changes-summary row small">
          <span className="grow muted">
            {total === 0 ? 'No changes' : count(total, 'file')}
            {total > 0 && total === files.length && (
              <>
                {' · '}
                <LineCounts added={sum('added')} removed={sum('removed')} />
              </>
            )}
          </span>
          <Picker label="Show" value={scope} choices={SCOPE_CHOICES} onChange={onScope} />
        </div>
      )}
      <div className="changes-list grow">
        <ul aria-label="Changed files">
          {files.map((file) => (
            <li key={file.path} className="row">
              <FileButton file={file} onClick={() => setReviewed(file.path)} />
              <Button
                look="icon"
                aria-label={`Revert ${file.path}`}
                title="Revert this file"
                onClick={() => revert(file)}
              >
                <Undo2 />
              </Button>
            </li>
          ))}
        </ul>
        {total > files.length && <p className="changes-remark muted">Only the first {files.length} are listed.</p>}
        {remark && <p className="changes-remark muted">{remark}</p>}
        <OverlapWarnings among={[session]} />
      </div>
      {files.length > 0 && (
        <footer className="changes-actions row">
          <Button onClick={() => setReviewed('')}>Review</Button>
          <CommitButton session={session} files={files.filter((file) => file.uncommitted)} />
        </footer>
      )}
      {reviewed !== undefined && (
        <Review
          session={session}
          files={files}
          path={reviewed}
          readTexts={readTexts}
          onChoose={setReviewed}
          onClose={() => setReviewed(undefined)}
        />
      )}
    </>
  )
}
