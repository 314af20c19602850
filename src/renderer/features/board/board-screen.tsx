import './board.css'
import { atom, useAtom, useAtomValue, useSetAtom } from 'jotai'
import { useDeferredValue, useState } from 'react'
import { nameOnHost } from '#core/session/place.ts'
import { screenAtom } from '../../state/app.ts'
import { allProjectsAtom } from '../../state/hosts.ts'
import { newestFirstAtom, sessionsAtom } from '../../state/sessions.ts'
import { batchesAtom, boardViewAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Picker } from '../../ui/picker.tsx'
import { inboxAtom } from '../inbox/atoms.ts'
import { useRefreshOfAll } from '../worktrees/use-refresh.ts'
import { TaskCard } from './task-card.tsx'
import { type Column, type Task, tasksOf } from './tasks.ts'

/** A column shows this many cards at first, and as many more each time that it is asked. */
const PAGE_CARDS = 30
/** About as many as a window has room for. The rest of a page is drawn just after them. */
const FIRST_CARDS = 8

const COLUMNS: { id: Column; name: string; tone: Tone }[] = [
  { id: 'working', name: 'Working', tone: 'working' },
  { id: 'needs-you', name: 'Needs you', tone: 'waiting' },
  { id: 'to-review', name: 'To review', tone: 'ok' },
  { id: 'pull-request', name: 'Pull request', tone: 'working' },
  { id: 'merged', name: 'Merged', tone: 'idle' },
  { id: 'idle', name: 'At rest', tone: 'idle' },
]

const tasksAtom = atom((get) =>
  tasksOf({
    sessions: get(newestFirstAtom),
    byId: get(sessionsAtom),
    batches: get(batchesAtom),
    projects: get(allProjectsAtom).filter(({ listed }) => listed),
    inbox: get(inboxAtom),
  }),
)

/** The folder of the project that the board is narrowed to, or nothing. */
const filterAtom = atom('')

function BoardColumn({ name, tone, tasks }: { name: string; tone: Tone; tasks: Task[] }) {
  const [shown, setShown] = useState(PAGE_CARDS)
  const drawn = useDeferredValue(shown, FIRST_CARDS)
  return (
    <section className="board-column stack" aria-label={name}>
      <h2 className="row">
        <Dot tone={tone} /> {name} <span className="muted">{tasks.length}</span>
      </h2>
      {tasks.slice(0, drawn).map((task) => (
        <TaskCard key={task.key} task={task} />
      ))}
      {tasks.length > shown && (
        <Button look="quiet" onClick={() => setShown(shown + PAGE_CARDS)}>
          Show more
        </Button>
      )}
    </section>
  )
}

/** Every workspace of every project, by what it waits for. */
export function BoardScreen() {
  const all = useAtomValue(tasksAtom)
  const [wanted, setFilter] = useAtom(filterAtom)
  const setScreen = useSetAtom(screenAtom)
  const setView = useSetAtom(boardViewAtom)
  useRefreshOfAll(all.flatMap(({ placed, session }) => (placed?.work.worktree && session?.id) || []))

  const names = new Map(all.map(({ project }) => [project.folder, nameOnHost(project)]))
  const filter = names.has(wanted) ? wanted : ''
  const choices = [{ id: '', name: 'All projects' }, ...[...names].map(([id, name]) => ({ id, name }))]
  const tasks = all.filter(({ project }) => filter === '' || project.folder === filter)
  const hasRequests = all.some(({ session, placed }) => session?.pullRequest ?? placed?.work.pullRequest)
  const columns = COLUMNS.filter(({ id }) => id !== 'pull-request' || hasRequests)

  function runSpecs(): void {
    setView({})
    setScreen({ name: 'workstreams' })
  }

  return (
    <div className="session">
      <header className="session-header row">
        <h1>Board</h1>
        <span className="grow">
          <Picker label="Projects" side="bottom" value={filter} choices={choices} onChange={setFilter} />
        </span>
        <Button onClick={runSpecs}>Run specs…</Button>
      </header>
      {all.length === 0 ? (
        <Empty title="No work yet" text="Each checkout and worktree gets a card here, by what it waits for.">
          <Button onClick={() => setScreen({ name: 'start' })}>Start a session</Button>
        </Empty>
      ) : (
        <div className="board">
          {columns.map(({ id, name, tone }) => (
            <BoardColumn key={id} name={name} tone={tone} tasks={tasks.filter(({ column }) => column === id)} />
          ))}
        </div>
      )}
    </div>
  )
}
