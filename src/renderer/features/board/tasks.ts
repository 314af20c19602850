import { awaitsReview, type InboxItem } from '#core/inbox/items.ts'
import type { Project } from '#core/project.ts'
import { nameOnHost } from '#core/session/place.ts'
import { COMMAND, type SessionView, TERMINAL } from '#core/session/session.ts'
import type { BatchView, WorkstreamState } from '#core/workstreams/view.ts'
import { isOver, type WorkInBatch } from '../../state/workstreams.ts'
import { baseName } from '../../ui/format.ts'
import { titleOf } from '../sessions/status.ts'

export type Column = 'working' | 'needs-you' | 'to-review' | 'pull-request' | 'merged' | 'idle'

/** A card of the board: a worktree, or one session of a checkout. */
export interface Task {
  key: string
  title: string
  column: Column
  project: Project
  /** The session that the card leads to. */
  session?: SessionView
  /** Its request or failure, if it has one. */
  item?: InboxItem
  placed?: WorkInBatch
}

interface Sources {
  /** Newest first. */
  sessions: SessionView[]
  byId: ReadonlyMap<string, SessionView>
  batches: BatchView[]
  /** Those that stay in the sidebar without a session. */
  projects: Project[]
  inbox: InboxItem[]
}

const COLUMNS: Record<WorkstreamState, Column> = {
  queued: 'working',
  preparing: 'working',
  working: 'working',
  updating: 'working',
  merging: 'working',
  waiting: 'needs-you',
  failed: 'needs-you',
  interrupted: 'needs-you',
  review: 'to-review',
  published: 'pull-request',
  merged: 'merged',
  open: 'idle',
  held: 'idle',
  stopped: 'idle',
}

const isAtWork = ({ status }: SessionView) => ['working', 'stopping', 'paused'].includes(status)

function columnOfSession(session: SessionView, item: InboxItem | undefined): Column {
  if (item) return 'needs-you'
  if (isAtWork(session)) return 'working'
  if (awaitsReview(session)) return 'to-review'
  if (session.pullRequest?.state === 'open') return 'pull-request'
  return session.status === 'background' ? 'working' : 'idle'
}

function columnOfWorktree({ work }: WorkInBatch, sessions: SessionView[], item: InboxItem | undefined): Column {
  if (item) return 'needs-you'
  if (sessions.some(isAtWork)) return 'working'
  if (work.state === 'open' && work.pullRequest?.state === 'open') return 'pull-request'
  return work.state === 'open' && work.diff?.files ? 'to-review' : COLUMNS[work.state]
}

/** Every workspace of every project. Sessions share a checkout, so there each that waits for something has a card. */
export function tasksOf({ sessions, byId, batches, projects, inbox }: Sources): Task[] {
  const items = new Map(inbox.toReversed().flatMap((item) => (item.kind === 'review' ? [] : [[item.session.id, item]])))
  const open = sessions.filter(({ agent, archived }) => !archived && agent !== TERMINAL && agent !== COMMAND)
  const byWorkspace = Map.groupBy(open, ({ workspace }) => workspace)
  const tasks: Task[] = []
  const onCards = new Set<string | undefined>()

  for (const batch of batches.filter((each) => !isOver(each))) {
    const known = projects.find(({ folder }) => folder === batch.repository)
    for (const work of batch.workstreams.filter(({ state, worktree }) => state !== 'merged' || worktree)) {
      const own = [work.asking, work.session].flatMap((id) => byId.get(id ?? '') ?? [])
      const inside = [...own, ...(byWorkspace.get(work.worktree ?? '') ?? [])]
      const item = inside.map(({ id }) => items.get(id)).find(Boolean)
      const session = item?.session ?? inside.find(isAtWork) ?? inside[0]
      const project = session?.project ?? known ?? { folder: batch.repository, name: baseName(batch.repository) }
      const placed = { batch, work }
      const column = columnOfWorktree(placed, inside, item)
      tasks.push({ key: `${batch.id}/${work.id}`, title: work.title, column, project, session, item, placed })
      for (const id of [work.sideSession, ...inside.map((each) => each.id)]) onCards.add(id)
    }
  }

  for (const inside of byWorkspace.values()) {
    const rest = inside.filter(({ id }) => !onCards.has(id))
    const waiting = rest.filter((session) => columnOfSession(session, items.get(session.id)) !== 'idle')
    for (const session of waiting.length > 0 ? waiting : rest.slice(0, 1)) {
      const { id, project } = session
      const item = items.get(id)
      tasks.push({ key: id, title: titleOf(session), column: columnOfSession(session, item), project, session, item })
    }
  }

  for (const project of projects.filter(({ folder }) => !byWorkspace.has(folder))) {
    tasks.push({ key: project.folder, title: nameOnHost(project), column: 'idle', project })
  }
  return tasks
}
