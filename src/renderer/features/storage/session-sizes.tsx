import { useAtomValue } from 'jotai'
import { useState } from 'react'
import type { DatabaseUsage } from '#core/contract/search.ts'
import { isAtRest } from '#core/session/handoff.ts'
import { count } from '#core/text.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { baseName, formatSize } from '../../ui/format.ts'
import { unsavedFilesAtom } from '../files/unsaved.ts'
import { titleOf } from '../sessions/status.ts'
import { UnsavedEdits } from '../worktrees/unsaved-edits.tsx'

/** A screenful: the largest come first, and they are what is worth deleting. */
const PAGE_SESSIONS = 15
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

interface Props {
  sizes: DatabaseUsage['sessions']
  busy: boolean
  onDelete(ids: string[]): void
}

export function SessionSizes({ sizes, busy, onDelete }: Props) {
  const sessions = useAtomValue(sessionsAtom)
  const unsavedIn = useAtomValue(unsavedFilesAtom)
  const [shown, setShown] = useState(PAGE_SESSIONS)
  const [ticked, setTicked] = useState(new Set<string>())
  const [asking, setAsking] = useState(false)
  const rows = sizes.flatMap(({ id, bytes }) => {
    const session = sessions.get(id)
    return session ? [{ id, bytes, session }] : []
  })
  const chosen = rows.filter(({ id }) => ticked.has(id))
  const archived = rows.filter(({ session }) => session.archived).map(({ id }) => id)
  const atWork = chosen.filter(({ session }) => !isAtRest(session)).length
  const what = count(chosen.length, 'session')

  function toggle(id: string): void {
    const next = new Set(ticked)
    if (!next.delete(id)) next.add(id)
    setTicked(next)
  }

  function tickArchived(): void {
    setTicked(new Set(archived))
    // Nothing is deleted that was out of sight.
    setShown(Math.max(shown, rows.findLastIndex(({ session }) => session.archived) + 1))
  }

  return (
    <section className="stack" aria-label="Sessions by size">
      <div className="row">
        <h2 className="grow">Sessions by size</h2>
        {archived.length > 0 && (
          <Button look="quiet" onClick={tickArchived}>
            Select the archived
          </Button>
        )}
        <Button look="danger" disabled={chosen.length === 0 || busy} onClick={() => setAsking(true)}>
          {chosen.length === 0 ? 'Delete…' : `Delete ${what}…`}
        </Button>
      </div>
      {rows.length === 0 ? (
        <p className="muted">No sessions are stored.</p>
      ) : (
        <ul className="sizes">
          {rows.slice(0, shown).map(({ id, bytes, session }) => (
            <li key={id}>
              <label className="row">
                <input type="checkbox" checked={ticked.has(id)} onChange={() => toggle(id)} />
                <span className="grow ellipsis">{titleOf(session)}</span>
                <span className="size-note ellipsis muted small">
                  {baseName(session.folder)} · {session.archived ? 'archived' : day.format(session.updatedAt)}
                </span>
                <span className="size">{formatSize(bytes)}</span>
              </label>
            </li>
          ))}
        </ul>
      )}
      {rows.length > shown && (
        <div>
          <Button onClick={() => setShown(shown * 2)}>Show more ({(rows.length - shown).toLocaleString('en')})</Button>
        </div>
      )}
      {asking && (
        <Dialog
          title={`Delete ${what}?`}
          action="Delete"
          danger
          onSubmit={() => onDelete(chosen.map(({ id }) => id))}
          onClose={() => setAsking(false)}
        >
          <p className="muted">
            This frees about {formatSize(chosen.reduce((sum, { bytes }) => sum + bytes, 0))}, and cannot be undone. Your
            files, and the agents’ own history, stay. A workspace’s terminals end with its last session. Its worktree
            goes too, if all of its work is merged.
          </p>
          <UnsavedEdits files={unsavedIn(chosen.map(({ id }) => id))} fate="lost" />
          {atWork > 0 && <p className="callout">It also stops {count(atWork, 'session')} still at work.</p>}
        </Dialog>
      )}
    </section>
  )
}
