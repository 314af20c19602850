import { Check } from 'lucide-react'
import { useLayoutEffect, useRef } from 'react'
import type { InboxItem } from '#core/inbox/items.ts'
import { summarise } from '#core/policy/summary.ts'
import { oneLine } from '#core/text.ts'
import { useAgent } from '../../state/sessions.ts'
import { Dot } from '../../ui/dot.tsx'
import { baseName } from '../../ui/format.ts'
import { ApprovalCard } from '../approvals/approval-card.tsx'
import { titleOf } from '../sessions/status.ts'
import { FailureCard } from './failure-card.tsx'
import { SessionLink } from './session-link.tsx'
import type { Slot } from './slots.ts'

/** A row's name is read out whole each time that it gets the focus. */
const NAME_CHARS = 400

const summaryOf = (item: InboxItem) =>
  item.kind === 'approval' ? summarise(item.approval) : oneLine(item.failure.message, NAME_CHARS)

function stateOf(item: InboxItem): string {
  if (item.kind === 'approval') return 'needs you'
  return item.failure.kind === 'interrupted' ? 'was interrupted' : 'failed'
}

interface Props extends Slot {
  number: number
  onFocus(): void
  onAnswer(row: HTMLElement, byKey: boolean): void
}

export function InboxRow({ item, settled, number, onFocus, onAnswer }: Props) {
  const { session } = item
  const agent = useAgent(session.agent)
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
  const tone = item.kind === 'approval' ? 'waiting' : 'bad'
  return (
    <li
      ref={row}
      className="inbox-row"
      aria-label={`${titleOf(session)} ${state}: ${summaryOf(item)}`}
      data-settled={settled}
      tabIndex={-1}
      onFocus={onFocus}
    >
      <div className="inbox-source row">
        <Dot tone={settled ? 'idle' : tone} />
        <SessionLink session={session} />
        <span className="muted small ellipsis" title={session.folder}>
          {agent.name} · {baseName(session.folder)}
        </span>
      </div>
      <div className="inbox-card">
        {/* Hidden and not removed, it keeps the row's exact height. */}
        <div inert={settled}>
          {item.kind === 'approval' ? (
            <ApprovalCard approval={item.approval} {...card} />
          ) : (
            <FailureCard failure={item.failure} {...card} />
          )}
        </div>
        {settled && (
          <p className="inbox-settled row muted">
            <Check /> <span className="ellipsis">No longer open: {summaryOf(item)}</span>
          </p>
        )}
      </div>
    </li>
  )
}
