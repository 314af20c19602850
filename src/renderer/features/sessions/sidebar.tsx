import './sidebar.css'
import { atom, useAtom, useAtomValue } from 'jotai'
import { ChevronDown, ChevronRight, Folder, GitBranch, Inbox, Puzzle, Search, Settings, SquarePen } from 'lucide-react'
import type { ReactNode } from 'react'
import { VList } from 'virtua'
import { type CommandId, keysOf } from '#core/commands.ts'
import type { SessionView } from '#core/session/session.ts'
import type { BatchView } from '#core/workstreams/view.ts'
import { type Screen, screenAtom, shownSessionAtom } from '../../state/app.ts'
import { archivedSessionsAtom, foldersAtom } from '../../state/sessions.ts'
import { openRunsAtom, type WorkInBatch } from '../../state/workstreams.ts'
import { distinctName } from '../../ui/format.ts'
import { keyLabel } from '../../ui/keys.ts'
import { BrokenAddons } from '../addons/notices.tsx'
import { InboxCount } from '../inbox/inbox-count.tsx'
import { BatchHeading, WaitingCount, WorkRow } from '../workstreams/sidebar-rows.tsx'
import { SessionRow } from './session-row.tsx'

type Row =
  | { kind: 'folder'; folder: string }
  | { kind: 'session'; session: SessionView }
  | { kind: 'batch'; batch: BatchView }
  | ({ kind: 'work' } & WorkInBatch)
  | { kind: 'archive'; count: number }

const archiveOpenAtom = atom(false)

const rowsAtom = atom((get): Row[] => {
  const rowsOf = (sessions: SessionView[]) => sessions.map((session): Row => ({ kind: 'session', session }))
  const rows = [...get(foldersAtom)].flatMap(([folder, sessions]): Row[] => [
    { kind: 'folder', folder },
    ...rowsOf(sessions),
  ])
  for (const batch of get(openRunsAtom)) {
    rows.push({ kind: 'batch', batch }, ...batch.workstreams.map((work): Row => ({ kind: 'work', batch, work })))
  }
  const archived = get(archivedSessionsAtom)
  if (archived.length === 0) return rows
  return [...rows, { kind: 'archive', count: archived.length }, ...rowsOf(get(archiveOpenAtom) ? archived : [])]
})

interface CommandLinkProps {
  command: CommandId
  /** The screen on which the link is the current one. */
  to?: Screen['name']
  onCommand(command: CommandId): void
  children: ReactNode
}

function CommandLink({ command, to, onCommand, children }: CommandLinkProps) {
  const screen = useAtomValue(screenAtom)
  return (
    <button
      type="button"
      className="sidebar-link row"
      aria-current={screen.name === to}
      onClick={() => onCommand(command)}
    >
      {children}
    </button>
  )
}

const Keys = ({ of }: { of: CommandId }) => <kbd aria-hidden>{keyLabel(keysOf(of))}</kbd>

export function Sidebar({ onCommand }: { onCommand(command: CommandId): void }) {
  const rows = useAtomValue(rowsAtom)
  const folders = [...useAtomValue(foldersAtom).keys()]
  const shown = useAtomValue(shownSessionAtom)
  const [archiveOpen, setArchiveOpen] = useAtom(archiveOpenAtom)

  function draw(row: Row) {
    switch (row.kind) {
      case 'session':
        return <SessionRow key={row.session.id} session={row.session} shown={row.session.id === shown} />
      case 'folder':
        return (
          <h2 key={row.folder} className="sidebar-heading row" title={row.folder}>
            <Folder /> <span className="ellipsis">{distinctName(row.folder, folders)}</span>
          </h2>
        )
      case 'batch':
        return <BatchHeading key={row.batch.id} batch={row.batch} />
      case 'work':
        return <WorkRow key={`${row.batch.id}/${row.work.id}`} batch={row.batch} work={row.work} />
      case 'archive':
        return (
          <button
            key="archive"
            type="button"
            className="sidebar-heading row"
            aria-expanded={archiveOpen}
            onClick={() => setArchiveOpen(!archiveOpen)}
          >
            {archiveOpen ? <ChevronDown /> : <ChevronRight />} Archived · {row.count}
          </button>
        )
    }
  }

  return (
    <nav className="sidebar" aria-label="Sessions">
      <CommandLink command="newSession" to="start" onCommand={onCommand}>
        <SquarePen /> New session <Keys of="newSession" />
      </CommandLink>
      <CommandLink command="palette" onCommand={onCommand}>
        <Search /> Search <Keys of="palette" />
      </CommandLink>
      <CommandLink command="inbox" to="inbox" onCommand={onCommand}>
        <Inbox /> Inbox <InboxCount />
      </CommandLink>
      <CommandLink command="workstreams" to="workstreams" onCommand={onCommand}>
        <GitBranch /> Workstreams <WaitingCount />
      </CommandLink>
      <VList className="sidebar-list" data={rows}>
        {draw}
      </VList>
      <CommandLink command="addons" to="addons" onCommand={onCommand}>
        <Puzzle /> Addons <BrokenAddons />
      </CommandLink>
      <CommandLink command="settings" to="settings" onCommand={onCommand}>
        <Settings /> Settings
      </CommandLink>
    </nav>
  )
}
