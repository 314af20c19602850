import type { MouseEvent } from 'react'
import type { InboxItem } from '#core/inbox/items.ts'
import { summariseItem } from '#core/inbox/items.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { attempt } from '../../ui/toast.tsx'
import { openItem } from './open-item.ts'

export function ReviewCard({
  item,
  onAnswer,
}: {
  item: InboxItem & { kind: 'review' }
  onAnswer(byKey: boolean): void
}) {
  function dismiss(event: MouseEvent): void {
    // The second click of a double click would land on the next item.
    if (event.detail > 1) return
    void attempt(bridge.markReviewed({ session: item.session.id }))
    onAnswer(event.detail === 0)
  }
  return (
    <div className="approval inbox-review row wrap">
      <span>{summariseItem(item)}</span>
      <span className="grow small">
        <LineCounts {...item.change} />
      </span>
      <Button data-answer="yes" onClick={() => openItem(item)}>
        Review
      </Button>
      <Button data-answer="no" onClick={dismiss}>
        Dismiss
      </Button>
    </div>
  )
}
