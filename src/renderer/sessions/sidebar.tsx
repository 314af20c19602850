import './sidebar.css'
import { atom, useAtom, useAtomValue } from 'jotai'
import { ChevronDown, ChevronRight, Folder, Inbox, Puzzle, Settings, SquarePen } from 'lucide-react'
import type { ReactNode } from 'react'
import { VList } from 'virtua'
import type { SessionView } from '#core/session/session.ts'
import { BrokenAddons } from '../addons/notices.tsx'
import { screenAtom, shownSessionAtom } from '../app/atoms.ts'
import { InboxCount } from '../inbox/inbox-count.tsx'
import { baseName } from '../ui/format.ts'
import { MOD } from '../ui/keys.ts'
import { archivedSessionsAtom, foldersAtom } from './atoms.ts'
import { SessionRow } from './session-row.tsx'

type Row =
  { kind: 'folder'; folder: string } | { kind: 'session'; session: SessionView } | { kind: 'archive'; count: number }

const archiveOpenAtom = atom(false)

const rowsAtom = atom((get): Row[] => {
  const rowsOf = (sessions: SessionView[]) => sessions.map((session): Row => ({ kind: 'session', session }))
  const rows = [...get(foldersAtom)].flatMap(([folder, sessions]): Row[] => [
    { kind: 'folder', folder },
    ...rowsOf(sessions),
  ])
  const archived = get(archivedSessionsAtom)
  if (archived.length === 0) return rows
  return [...rows, { kind: 'archive', count: archived.length }, ...rowsOf(get(archiveOpenAtom) ? archived : [])]
})

function ScreenLink({
  to,
  keys,
  children,
}: {
  to: 'start' | 'inbox' | 'addons' | 'settings'
  keys?: string
  children: ReactNode
}) {
  const [screen, setScreen] = useAtom(screenAtom)
  return (
    <button
      type="button"
      className="sidebar-link row"
      aria-current={screen.name === to}
      onClick={() => setScreen({ name: to })}
    >
      {children}
      {keys && <kbd aria-hidden>{keys}</kbd>}
    </button>
  )
}

export function Sidebar() {
  const rows = useAtomValue(rowsAtom)
  const shown = useAtomValue(shownSessionAtom)
  const [archiveOpen, setArchiveOpen] = useAtom(archiveOpenAtom)

  function draw(row: Row) {
    switch (row.kind) {
      case 'session':
        return <SessionRow key={row.session.id} session={row.session} shown={row.session.id === shown} />
      case 'folder':
        return (
          <h2 key={row.folder} className="sidebar-heading row" title={row.folder}>
            <Folder /> <span className="ellipsis">{baseName(row.folder)}</span>
          </h2>
        )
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
      <ScreenLink to="start" keys={`${MOD} N`}>
        <SquarePen /> New session
      </ScreenLink>
      <ScreenLink to="inbox">
        <Inbox /> Inbox <InboxCount />
      </ScreenLink>
      <VList className="sidebar-list" data={rows}>
        {draw}
      </VList>
      <ScreenLink to="addons">
        <Puzzle /> Addons <BrokenAddons />
      </ScreenLink>
      <ScreenLink to="settings">
        <Settings /> Settings
      </ScreenLink>
    </nav>
  )
}
