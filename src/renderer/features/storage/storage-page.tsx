import './storage.css'
import { useAtomValue } from 'jotai'
import { useState } from 'react'
import type { DatabaseUsage } from '#core/contract/search.ts'
import { hostOf } from '#core/hosts.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { formatSize, withTilde } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import { useUnindexed } from '../search/use-unindexed.ts'
import { SessionSizes } from './session-sizes.tsx'
import { useUsage } from './use-usage.ts'

/** Locks and sockets are not worth a row. */
const LISTED_BYTES = 10_000

const PURPOSES: Record<string, string> = {
  worktrees: 'Checkouts in which agents work',
  profile: 'The window’s own caches',
  samples: 'Copies of the demo project',
  uploads: 'Files that you dropped from another machine',
  logs: 'Signalbox’s own log',
}

function Parts({ usage: { total, logs, transcripts, index } }: { usage: DatabaseUsage }) {
  const parts = [
    { name: 'Logs', note: 'All that the agents sent, compressed', bytes: logs },
    { name: 'Transcripts', note: 'Messages and steps, ready to show', bytes: transcripts },
    { name: 'Search index', note: 'What makes a search quick', bytes: index },
    {
      name: 'Other',
      note: 'Decisions, drafts and bookkeeping',
      bytes: Math.max(0, total - logs - transcripts - index),
    },
  ]
  return (
    <>
      <div className="shares" aria-hidden>
        {parts.map(({ name, bytes }) => (
          <span key={name} style={{ flexGrow: bytes }} />
        ))}
      </div>
      <ul className="sizes legend">
        {parts.map(({ name, note, bytes }) => (
          <li key={name} className="row">
            {name} <span className="grow ellipsis muted small">{note}</span>
            <span className="size">{formatSize(bytes)}</span>
          </li>
        ))}
      </ul>
    </>
  )
}

function OtherFiles({ occasion }: { occasion: string }) {
  const { home } = useHostState()
  const { usage } = useUsage(bridge.folderUsage, occasion)
  if (!usage?.ok) return <p className={usage ? 'error' : 'muted'}>{usage?.error ?? 'Measuring other files…'}</p>
  const { folder, entries } = usage.value
  return (
    <section className="stack" aria-label="Other files">
      <h2>Other files</h2>
      <p className="muted">
        Beside the database, in <code>{withTilde(home, folder)}</code>.
      </p>
      <ul className="sizes">
        {entries
          .filter(({ bytes }) => bytes >= LISTED_BYTES)
          .map(({ name, bytes }) => (
            <li key={name} className="row">
              <code className="ellipsis">{name}</code>
              <span className="grow ellipsis muted small">
                {name.endsWith('.backup') ? 'The database before an upgrade' : PURPOSES[name]}
              </span>
              <span className="size">{formatSize(bytes)}</span>
            </li>
          ))}
      </ul>
    </section>
  )
}

export function StoragePage() {
  const host = useHostName()
  const sessions = [...useAtomValue(sessionsAtom).keys()].filter((id) => hostOf(id) === host).length
  const unindexed = useUnindexed()
  const [round, setRound] = useState(0)
  const [deleting, setDeleting] = useState(false)
  const [sizeBefore, setSizeBefore] = useState<number>()
  const occasion = deleting ? 'deleting' : `${round} ${sessions} ${unindexed > 0}`
  const { usage, measuring } = useUsage(bridge.databaseUsage, occasion)

  if (!usage) return <p className="muted">Measuring…</p>
  if (!usage.ok) {
    return (
      <Empty title="The space could not be measured" text={usage.error}>
        <Button onClick={() => setRound(round + 1)}>Try again</Button>
      </Empty>
    )
  }
  const { total } = usage.value

  async function remove(ids: string[]): Promise<void> {
    setSizeBefore(total)
    setDeleting(true)
    for (const session of ids) if (!(await attempt(bridge.deleteSession({ session }))).ok) break
    setDeleting(false)
  }

  function status(): string {
    if (deleting || measuring) return sizeBefore === undefined ? 'Measuring…' : 'Giving space back…'
    if (sizeBefore !== undefined && sizeBefore > total) return `${formatSize(sizeBefore - total)} given back`
    return unindexed > 0 ? `${count(unindexed, 'item')} still to index` : ''
  }

  return (
    <>
      <section className="stack" aria-label="Database">
        <div className="row">
          <h2 className="grow">
            {formatSize(total)} for {count(sessions, 'session')}
          </h2>
          <output className="muted small">{status()}</output>
        </div>
        <Parts usage={usage.value} />
      </section>
      <SessionSizes sizes={usage.value.sessions} busy={deleting} onDelete={remove} />
      <OtherFiles occasion={occasion} />
    </>
  )
}
