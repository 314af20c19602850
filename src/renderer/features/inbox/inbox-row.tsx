import { Check } from 'lucide-react'
import { useLayoutEffect, useRef } from 'react'
import { type InboxItem, summariseItem } from '#core/inbox/items.ts'
import { describePlace } from '#core/session/place.ts'
import { useAgent } from '../../state/sessions.ts'
import { Dot } from '../../ui/dot.tsx'
import { ApprovalCard } from '../approvals/approval-card.tsx'
import { NewsCard } from '../pull-requests/news-card.tsx'
import { titleOf } from '../sessions/status.ts'
import { FailureCard } from './failure-card.tsx'
import { TONES } from './open-item.ts'
import { ReviewCard } from './review-card.tsx'
import { SessionLink } from './session-link.tsx'
import type { Slot } from './slots.ts'

function stateOf(item: InboxItem): string {
  if (item.kind === 'approval') return 'needs you'
  if (item.kind === 'review') return 'has finished'
  if (item.kind === 'pull-request') return 'has news'
  return item.failure.kind === 'interrupted' ? 'was interrupted' : 'failed'
}

interface Props extends Slot {
  number: number
  onFocus(): void
  onAnswer(row: HTMLElement, byKey: boolean): void
}

export function InboxRow({ item, settled, number, onFocus, onAnswer }: Props) {
  const { session } = item
  const agent = useAgent(session.agent, session.id)
  const row = useRef<HTMLLIElement>(null)
  // The focus stays on a row that is settled under it, so that a key meant for it cannot answer another.
  useLayoutEffect(() => {
    if (settled && row.current?.contains(document.activeElement)) row.current.focus({ preventScroll: true })
  }, [settled])

  const card = {
    session,
    place: `item ${number}`,
    onAnswer: (byKey: boolean) => row.current && onAnswer(row.current, byKey),
  }
  const state = settled ? 'is settled' : stateOf(item)
  return (
    <li
      ref={row}
      className="inbox-row"
      aria-label={`${titleOf(session)} ${state}: ${summariseItem(item)}`}
      data-settled={settled}
      tabIndex={-1}
      onFocus={onFocus}
    >
      <div className="inbox-source row">
        <Dot tone={settled ? 'idle' : TONES[item.kind]} />
        <SessionLink session={session} />
        <span className="muted small ellipsis" title={session.folder}>
          {agent.name} · {describePlace(session)}
          {session.unreachable && ' · unreachable'}
        </span>
      </div>
      <div className="inbox-card">
        {/* Hidden and not removed, it keeps the row's exact height. */}
        <div inert={settled}>
          {item.kind === 'approval' && <ApprovalCard approval={item.approval} {...card} />}
          {item.kind === 'failure' && <FailureCard failure={item.failure} {...card} />}
          {item.kind === 'pull-request' && <NewsCard item={item} onAnswer={card.onAnswer} />}
          {item.kind === 'review' && <ReviewCard item={item} onAnswer={card.onAnswer} />}
        </div>
        {settled && (
          <p className="inbox-settled row muted">
            <Check /> <span className="ellipsis">No longer open: {summariseItem(item)}</span>
          </p>
        )}
      </div>
    </li>
  )
}
