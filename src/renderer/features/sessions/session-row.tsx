import { useAtomValue, useSetAtom } from 'jotai'
import { type MouseEvent, memo, useDeferredValue, useState } from 'react'
import { withAccount } from '#core/accounts/account.ts'
import { headlineOf } from '#core/forge/pull-request.ts'
import { describePlace } from '#core/session/place.ts'
import type { SessionView } from '#core/session/session.ts'
import { screenAtom } from '../../state/app.ts'
import { minuteAtom } from '../../state/clock.ts'
import { useAgent } from '../../state/sessions.ts'
import { useWorkOf } from '../../state/workstreams.ts'
import { Dot } from '../../ui/dot.tsx'
import { formatAge } from '../../ui/format.ts'
import { LineCounts } from '../../ui/line-counts.tsx'
import { describeWork } from '../workstreams/status.ts'
import { SessionMenu } from './session-menu.tsx'
import { describeStatus, titleOf } from './status.ts'

export const SessionRow = memo(function SessionRow({ session, shown }: { session: SessionView; shown: boolean }) {
  const setScreen = useSetAtom(screenAtom)
  const now = useAtomValue(minuteAtom)
  const agent = useAgent(session.agent, session.id)
  const work = useWorkOf(session)?.work
  const [menuAt, setMenuAt] = useState<DOMRect>()
  const unread = session.unread === true && !shown
  const own = describeStatus({ ...session, unread })
  // A worktree's own state, such as merging, matters once its agent has nothing to say.
  const isIdle = session.status === 'idle' && !session.unreachable
  const isWorktreesTurn = work !== undefined && isIdle && work.state !== 'open'
  const isRequestsTurn = session.pullRequest?.state === 'open' && isIdle && !unread
  const atRest = isRequestsTurn && session.pullRequest ? headlineOf(session.pullRequest) : own
  const { tone, words } = isWorktreesTurn ? describeWork(work) : atRest
  const size = work ? work.diff : session.change
  const source = session.pinned ? session.project.name : withAccount(agent.name, session.account)
  // The time at which it goes on must not be cut off.
  const line = session.status === 'paused' ? words : [source, words].filter(Boolean).join(' · ')

  function openMenu(event: MouseEvent): void {
    event.preventDefault()
    setMenuAt(new DOMRect(event.clientX, event.clientY))
  }

  // The menu is most of the cost of rendering a row, and is hidden until the row is hovered.
  const hasMenu = useDeferredValue(true, false)
  return (
    <div className="session-row" data-shown={shown} data-unread={unread}>
      <button
        type="button"
        className="row"
        aria-current={shown}
        onContextMenu={openMenu}
        onClick={() => setScreen({ name: 'session', id: session.id })}
      >
        <Dot tone={tone} />
        <span className="grow">
          <span
            className="ellipsis"
            dir="auto"
            title={`${titleOf(session)}\n${describePlace(session)}`}
            elementtiming="sidebar"
          >
            {titleOf(session)}
          </span>
          <span className="ellipsis muted small">{line}</span>
          {unread && <span className="visually-hidden">, unread</span>}
        </span>
        <span className="age work-size muted small">
          {size?.files ? <LineCounts {...size} /> : formatAge(now - session.updatedAt)}
        </span>
      </button>
      {hasMenu && <SessionMenu session={session} at={menuAt} onClose={() => setMenuAt(undefined)} />}
    </div>
  )
})
