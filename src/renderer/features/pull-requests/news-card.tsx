import type { MouseEvent } from 'react'
import { type InboxItem, summariseItem } from '#core/inbox/items.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { takeUp } from './to-composer.ts'

export const NEWS_ACTIONS = { checks: 'Fix checks', review: 'Answer review' }

/** A failed check or a new review, in the inbox. */
export function NewsCard({
  item,
  onAnswer,
}: {
  item: InboxItem & { kind: 'pull-request' }
  onAnswer(byKey: boolean): void
}) {
  const { session, news } = item
  function dismiss(event: MouseEvent): void {
    // The second click of a double click would land on the next item.
    if (event.detail > 1) return
    void attempt(bridge.dismissNews({ session: session.id, kind: news.kind }))
    onAnswer(event.detail === 0)
  }
  return (
    <div className="approval inbox-review row wrap">
      <span className="grow">{summariseItem(item)}</span>
      <Button data-answer="yes" onClick={() => takeUp(session, news.kind)}>
        {NEWS_ACTIONS[news.kind]}
      </Button>
      <Button data-answer="no" onClick={dismiss}>
        Dismiss
      </Button>
    </div>
  )
}
