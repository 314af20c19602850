import { useAtom, useAtomValue } from 'jotai'
import type { AttemptSession } from '#core/session/attempt-group.ts'
import { screenAtom } from '../../state/app.ts'
import { minuteAtom } from '../../state/clock.ts'
import { workOfSessionAtom } from '../../state/workstreams.ts'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { formatAge } from '../../ui/format.ts'
import { titleOf } from '../sessions/status.ts'
import { standingOf } from './standing.ts'

const MOST_URGENT_FIRST: Tone[] = ['waiting', 'working', 'ok', 'bad']

/** The sidebar's one row for a group of attempts. */
export function AttemptsRow({ members }: { members: AttemptSession[] }) {
  const [screen, setScreen] = useAtom(screenAtom)
  const now = useAtomValue(minuteAtom)
  const works = useAtomValue(workOfSessionAtom)
  const [first] = members
  if (!first) return null

  const { group } = first.attempt
  const standings = members.map((each) => standingOf(each, works.get(each.id)?.work))
  const tone = MOST_URGENT_FIRST.find((wanted) => standings.some((each) => each.tone === wanted)) ?? 'idle'
  const progress = tone === 'waiting' ? 'needs you' : `${standings.filter(({ isDone }) => isDone).length} done`
  const isCompared = screen.name === 'attempts' && screen.group === group
  const shown = isCompared || (screen.name === 'session' && members.some(({ id }) => id === screen.id))
  const unread = !shown && members.some((each) => each.unread)
  return (
    <div className="session-row attempts-row" data-shown={shown} data-unread={unread}>
      <button type="button" className="row" aria-current={shown} onClick={() => setScreen({ name: 'attempts', group })}>
        <Dot tone={tone} />
        <span className="grow">
          <span className="ellipsis" dir="auto" title={titleOf(first)}>
            {titleOf(first)}
          </span>
          <span className="ellipsis muted small">
            {members.length} attempts · {first.unreachable ? 'unreachable' : progress}
          </span>
          {unread && <span className="visually-hidden">, unread</span>}
        </span>
        <span className="age muted small">{formatAge(now - Math.max(...members.map((each) => each.updatedAt)))}</span>
      </button>
    </div>
  )
}
