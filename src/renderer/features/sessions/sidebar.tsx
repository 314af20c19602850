import './sidebar.css'
import { atom, useAtom, useAtomValue } from 'jotai'
import {
  ChevronDown,
  ChevronRight,
  Columns3,
  Folder,
  Inbox,
  Pin,
  Plus,
  Puzzle,
  Search,
  Server,
  Settings,
  SquarePen,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { VList } from 'virtua'
import type { CommandId } from '#core/commands.ts'
import type { Project } from '#core/project.ts'
import type { AttemptSession } from '#core/session/attempt-group.ts'
import { nameOnHost } from '#core/session/place.ts'
import { COMMAND, type SessionView } from '#core/session/session.ts'
import type { BatchView } from '#core/workstreams/view.ts'
import { type Screen, screenAtom, shownSessionAtom } from '../../state/app.ts'
import { openAttemptsAtom } from '../../state/attempts.ts'
import { useHostOf } from '../../state/hosts.ts'
import { useKeys } from '../../state/keys.ts'
import { archivedSessionsAtom, pinnedSessionsAtom, projectGroupsAtom } from '../../state/sessions.ts'
import { openRunsAtom, type WorkInBatch } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { distinctName } from '../../ui/format.ts'
import { SidebarMeters } from '../accounts/meters.tsx'
import { BrokenAddons } from '../addons/notices.tsx'
import { AttemptsRow } from '../attempts/attempts-row.tsx'
import { describeHost } from '../hosts/status.tsx'
import { InboxCount } from '../inbox/inbox-count.tsx'
import { BatchHeading, WaitingCount, WorkRow } from '../workstreams/sidebar-rows.tsx'
import { SessionRow } from './session-row.tsx'

type Row =
  | { kind: 'pinned' }
  | { kind: 'project'; project: Project }
  | { kind: 'session'; session: SessionView }
  | { kind: 'attempts'; members: AttemptSession[] }
  | { kind: 'batch'; batch: BatchView }
  | ({ kind: 'work' } & WorkInBatch)
  | { kind: 'archive'; count: number }

const archiveOpenAtom = atom(false)

const rowsOf = (sessions: SessionView[]) => sessions.map((session): Row => ({ kind: 'session', session }))

/** A group of attempts has one row, which also stands for their set-up and their checks. */
function withAttemptsJoined(sessions: SessionView[], groups: AttemptSession[][]): Row[] {
  if (groups.length === 0) return rowsOf(sessions)
  const byWorkspace = new Map(groups.flatMap((members) => members.map(({ workspace }) => [workspace, members])))
  const drawn = new Set<AttemptSession[]>()
  return sessions.flatMap((session): Row[] => {
    const members = byWorkspace.get(session.workspace)
    if (!members || !(session.attempt || session.agent === COMMAND)) return [{ kind: 'session', session }]
    if (session.agent === COMMAND || drawn.has(members)) return []
    drawn.add(members)
    return [{ kind: 'attempts', members }]
  })
}

const rowsAtom = atom((get): Row[] => {
  const pinned = get(pinnedSessionsAtom)
  const rows: Row[] = pinned.length > 0 ? [{ kind: 'pinned' }, ...rowsOf(pinned)] : []
  const groups = get(projectGroupsAtom)
  const attempts = [...get(openAttemptsAtom).values()]
  const namesakes = Map.groupBy(groups, ({ project }) => nameOnHost(project))
  for (const { project, sessions } of groups) {
    const folders = namesakes.get(nameOnHost(project))?.map((group) => group.project.folder) ?? []
    const name = folders.length > 1 ? distinctName(project.folder, folders) : project.name
    rows.push({ kind: 'project', project: { ...project, name } }, ...withAttemptsJoined(sessions, attempts))
  }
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

const Keys = ({ of }: { of: CommandId }) => <kbd aria-hidden>{useKeys(of)}</kbd>

function ProjectHeading(project: Project) {
  const { folder } = project
  const name = nameOnHost(project)
  const host = useHostOf(folder)
  const reach = host && describeHost(host.status)
  const [screen, setScreen] = useAtom(screenAtom)
  return (
    <div className="sidebar-project row">
      <h2 className="grow">
        <button
          type="button"
          className="sidebar-heading row"
          title={folder}
          aria-current={screen.name === 'project' && screen.folder === folder}
          onClick={() => setScreen({ name: 'project', folder })}
        >
          {host ? <Server /> : <Folder />} <span className="ellipsis">{name}</span>
        </button>
      </h2>
      <Button
        look="icon"
        aria-label={`Start in ${name}`}
        title="New session here"
        onClick={() => setScreen({ name: 'start', project: folder })}
      >
        <Plus />
      </Button>
      {reach && <Dot tone={reach.tone} label={`${host.name}: ${reach.words}`} />}
    </div>
  )
}

export function Sidebar({ onCommand }: { onCommand(command: CommandId): void }) {
  const rows = useAtomValue(rowsAtom)
  const shown = useAtomValue(shownSessionAtom)
  const [archiveOpen, setArchiveOpen] = useAtom(archiveOpenAtom)

  function draw(row: Row) {
    switch (row.kind) {
      case 'session':
        return <SessionRow key={row.session.id} session={row.session} shown={row.session.id === shown} />
      case 'attempts':
        return <AttemptsRow key={row.members[0]?.attempt.group} members={row.members} />
      case 'pinned':
        return (
          <h2 key="pinned" className="sidebar-heading row">
            <Pin /> Pinned
          </h2>
        )
      case 'project':
        return <ProjectHeading key={row.project.folder} {...row.project} />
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
      <CommandLink command="board" to="board" onCommand={onCommand}>
        <Columns3 /> Board <WaitingCount />
      </CommandLink>
      <VList className="sidebar-list" data={rows}>
        {draw}
      </VList>
      <SidebarMeters />
      <CommandLink command="addons" to="addons" onCommand={onCommand}>
        <Puzzle /> Addons <BrokenAddons />
      </CommandLink>
      <CommandLink command="settings" to="settings" onCommand={onCommand}>
        <Settings /> Settings
      </CommandLink>
    </nav>
  )
}
