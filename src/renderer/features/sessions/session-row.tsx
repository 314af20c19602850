import { atom, useAtomValue, useSetAtom } from 'jotai'
import { memo, useDeferredValue } from 'react'
import type { SessionView } from '#core/session/session.ts'
import { screenAtom } from '../../state/app.ts'
import { unseenAtom, useAgent } from '../../state/sessions.ts'
import { Dot } from '../../ui/dot.tsx'
import { formatAge } from '../../ui/format.ts'
import { SessionMenu } from './session-menu.tsx'
import { describeStatus, titleOf } from './status.ts'

const minuteAtom = atom(Date.now())
minuteAtom.onMount = (set) => {
  const tick = () => set(Date.now())
  const timer = setInterval(tick, 60_000)
  tick()
  return () => clearInterval(timer)
}

export const SessionRow = memo(function SessionRow({ session, shown }: { session: SessionView; shown: boolean }) {
  const setScreen = useSetAtom(screenAtom)
  const now = useAtomValue(minuteAtom)
  const agent = useAgent(session.agent)
  const unseen = useAtomValue(unseenAtom).includes(session.id)
  const { tone, words } = describeStatus(session, unseen)
  // The menu is most of the cost of rendering a row, and is hidden until the row is hovered.
  const hasMenu = useDeferredValue(true, false)
  return (
    <div className="session-row" data-shown={shown} data-unseen={unseen}>
      <button
        type="button"
        className="row"
        aria-current={shown}
        onClick={() => setScreen({ name: 'session', id: session.id })}
      >
        <Dot tone={tone} />
        <span className="grow">
          <span className="ellipsis" dir="auto" title={titleOf(session)} elementtiming="sidebar">
            {titleOf(session)}
          </span>
          <span className="ellipsis muted small">{words ? `${agent.name} · ${words}` : agent.name}</span>
        </span>
        <span className="age muted small">{formatAge(now - session.updatedAt)}</span>
      </button>
      {hasMenu && <SessionMenu session={session} />}
    </div>
  )
})
