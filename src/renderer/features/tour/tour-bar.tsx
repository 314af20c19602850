import './tour.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { X } from 'lucide-react'
import { attemptsIn } from '#core/session/attempt-group.ts'
import type { SessionView } from '#core/session/session.ts'
import { type Screen, screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { openSidePanel } from '../../state/side-panel.ts'
import { type WorkInBatch, workOfSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { type Advice, STOPS, type Tasks } from './stops.ts'
import { type Tour, tourAtom } from './tour.ts'

/** Nothing, once the user has put one of them away. */
function useTasks({ group, ...tour }: Tour): Tasks | undefined {
  const sessions = useAtomValue(sessionsAtom)
  const works = useAtomValue(workOfSessionAtom)
  const fix = sessions.get(tour.fix)
  const page = sessions.get(tour.page)
  if (!fix || !page || fix.archived || page.archived) return undefined
  const attempts = attemptsIn(sessions.values(), group)
  const kept = attempts.find(({ attempt }) => attempt.verdict === 'kept')
  return { fix, page, group, attempts, kept: kept && works.get(kept.id)?.work }
}

/** A worktree that stayed would keep its card on the board, among the user's own work. */
async function putAway({ id: session, archived }: SessionView, placed: WorkInBatch | undefined): Promise<void> {
  if (!archived) await attempt(bridge.archiveSession({ session, archived: true }))
  if (!placed?.work.worktree) return
  const work = { batch: placed.batch.id, id: placed.work.id }
  const losses = await attempt(bridge.previewDiscard(work))
  if (losses.ok) await attempt(bridge.discardWork({ ...work, digest: losses.value.digest }))
}

function isSameScreen(one: Screen, other: Screen): boolean {
  if (one.name === 'session' && other.name === 'session') return one.id === other.id
  if (one.name === 'attempts' && other.name === 'attempts') return one.group === other.group
  return one.name === other.name
}

function Words({ text }: { text: string }) {
  return text.split('*').map((part, index) => (index % 2 === 1 ? <strong key={part}>{part}</strong> : part))
}

/** Above the screen while the demo runs: where the user is, and what to press next. */
export function TourBar({ tour }: { tour: Tour }) {
  const setTour = useSetAtom(tourAtom)
  const setScreen = useSetAtom(screenAtom)
  const shown = useAtomValue(screenAtom)
  const works = useAtomValue(workOfSessionAtom)
  const tasks = useTasks(tour)
  const stop = STOPS[tour.stop]
  if (!tasks || !stop) return null
  const advice = stop.advise(tasks)
  const next = STOPS[tour.stop + 1]

  function show({ screen, tab }: Advice): void {
    if (tab && screen.name === 'session') openSidePanel({ session: screen.id, tab })
    else setScreen(screen)
  }

  const goOn = () => {
    setTour({ ...tour, stop: tour.stop + 1 })
    if (next) show(next.advise(tasks))
  }

  const finish = () => {
    setTour(null)
    setScreen({ name: 'start' })
    for (const session of [tasks.fix, tasks.page, ...tasks.attempts]) void putAway(session, works.get(session.id))
  }

  const isAway = !isSameScreen(shown, advice.screen)
  const look = advice.isDone ? 'primary' : 'quiet'
  return (
    <section className="tour row" aria-label="Tour">
      <p className="grow" aria-live="polite">
        <span className="tour-place">
          Demo {tour.stop + 1} of {STOPS.length}
        </span>{' '}
        {isAway && !advice.isDone ? 'The tour waits on another screen.' : <Words text={advice.text} />}
      </p>
      {isAway && !advice.isDone && <Button onClick={() => show(advice)}>Back to the tour</Button>}
      {next ? (
        <Button look={look} onClick={goOn}>
          Next: {next.name}
        </Button>
      ) : (
        <Button look={look} title="Discards the demo’s worktrees, and archives its tasks" onClick={finish}>
          Finish the demo
        </Button>
      )}
      <Button look="icon" aria-label="Close the tour" onClick={() => setTour(null)}>
        <X />
      </Button>
    </section>
  )
}
