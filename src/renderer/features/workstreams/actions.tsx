import { useAtomValue, useSetAtom } from 'jotai'
import { type RefObject, useState } from 'react'
import type { Result } from '#core/result.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { showSessionAtom, type WorkInBatch } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { WorkReview } from './work-review.tsx'

/** All that can be done to a workstream now. A button goes when it is used, so the focus moves to `home`. */
export function WorkActions({ batch, work, home }: WorkInBatch & { home: RefObject<HTMLElement | null> }) {
  const [reviewing, setReviewing] = useState(false)
  const showSession = useSetAtom(showSessionAtom)
  const shown = useAtomValue(shownSessionAtom)
  const { id, can, asking, diff } = work
  const composerStops = work.state === 'working' && shown === work.session
  const target = { batch: batch.id, id }

  const act = (action: (input: typeof target) => Promise<Result<void>>) => () => {
    home.current?.focus()
    void attempt(action(target))
  }
  function review(): void {
    home.current?.focus()
    setReviewing(true)
  }

  return (
    <>
      {asking !== undefined && asking !== shown && (
        <Button look="primary" onClick={() => showSession(asking)}>
          Answer
        </Button>
      )}
      {can.includes('approve') ? (
        <Button look="primary" onClick={review}>
          Review
        </Button>
      ) : (
        diff && diff.files > 0 && <Button onClick={review}>Diff</Button>
      )}
      {can.includes('retry') && <Button onClick={act(bridge.retryWork)}>Retry</Button>}
      {can.includes('merge') && <Button onClick={act(bridge.mergeWork)}>Merge</Button>}
      {can.includes('stop') && !composerStops && <Button onClick={act(bridge.stopWork)}>Stop</Button>}
      {reviewing && <WorkReview batch={batch} work={work} onClose={() => setReviewing(false)} />}
    </>
  )
}
