import { useAtomValue, useSetAtom } from 'jotai'
import type { RefObject } from 'react'
import type { Result } from '#core/result.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useSession } from '../../state/sessions.ts'
import { openSidePanel } from '../../state/side-panel.ts'
import { showSessionAtom, type WorkInBatch } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { requestActions } from '../pull-requests/actions.tsx'
import { finishActions } from '../worktrees/finish-actions.tsx'

/** All that can be done to a workstream now. A button goes when it is used, so the focus moves to `home`. */
export function WorkActions({ batch, work, home }: WorkInBatch & { home: RefObject<HTMLElement | null> }) {
  const showSession = useSetAtom(showSessionAtom)
  const shown = useAtomValue(shownSessionAtom)
  const { id, can, asking, diff, session } = work
  const composerStops = work.state === 'working' && shown === work.session
  const target = { batch: batch.id, id }

  const act = (action: (input: typeof target) => Promise<Result<void>>) => () => {
    home.current?.focus()
    void attempt(action(target))
  }
  const review = session === undefined ? undefined : () => openSidePanel({ session, tab: 'changes', scope: 'branch' })
  const awaitsReview = can.includes('approve')
  const { merge } = finishActions({ batch, work })
  const own = useSession(session ?? '')
  const create = own && requestActions(own, { batch, work }).create
  const isSingle = batch.specsFolder === undefined
  function askToMerge(): void {
    home.current?.focus()
    merge?.()
  }

  return (
    <>
      {asking !== undefined && asking !== shown && (
        <Button look="primary" onClick={() => showSession(asking)}>
          Answer
        </Button>
      )}
      {awaitsReview && review && (
        <Button look="primary" onClick={review}>
          Review
        </Button>
      )}
      {/* The review is beside its session, and that has been deleted. */}
      {awaitsReview && !review && (
        <Button onClick={act(bridge.approveWork)}>
          {batch.options.pullRequests ? 'Push' : 'Merge'} without a review
        </Button>
      )}
      {!awaitsReview && review && diff && diff.files > 0 && <Button onClick={review}>Review</Button>}
      {can.includes('retry') && <Button onClick={act(bridge.retryWork)}>Retry</Button>}
      {merge && (
        <Button look={isSingle && !create ? 'primary' : undefined} onClick={askToMerge}>
          Merge…
        </Button>
      )}
      {can.includes('merge') && batch.options.pullRequests && (
        <Button onClick={act(bridge.mergeWork)}>Push as it is</Button>
      )}
      {create && (isSingle || work.state === 'published') && (
        <Button look="primary" onClick={create}>
          Create pull request
        </Button>
      )}
      {can.includes('stop') && !composerStops && <Button onClick={act(bridge.stopWork)}>Stop</Button>}
    </>
  )
}
