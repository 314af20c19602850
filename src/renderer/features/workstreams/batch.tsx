import { useAtomValue, useSetAtom } from 'jotai'
import { ChevronDown, ChevronRight, GitBranch } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { nameOnHost } from '#core/session/place.ts'
import type { BatchView } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { boardViewAtom, isOver } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { baseName, formatCost, relativeTo } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import { OverlapWarnings } from '../worktrees/overlap-warnings.tsx'
import { useCleanup } from './cleanup.tsx'
import { editBatchAtom } from './draft.ts'
import { Graph } from './graph.tsx'
import { Problem } from './problem.tsx'
import { progressOf } from './status.ts'

/** One run of a specs folder. */
export function Batch({ batch }: { batch: BatchView }) {
  const { id, repository, specsFolder = '', base, workstreams } = batch
  const view = useAtomValue(boardViewAtom)
  const editBatch = useSetAtom(editBatchAtom)
  const [open, setOpen] = useState(!isOver(batch))
  const heading = useRef<HTMLButtonElement>(null)
  const cleanup = useCleanup(batch, () => heading.current?.focus())
  const project = nameOnHost({ folder: repository, name: baseName(repository) })
  const name = `${project} · ${relativeTo(repository, specsFolder)}`
  const cost = workstreams.reduce((sum, { costUsd }) => sum + costUsd, 0)

  useEffect(() => {
    if (view.batch !== id) return
    setOpen(true)
    heading.current?.focus({ preventScroll: true })
    heading.current?.closest('section')?.scrollIntoView()
  }, [view, id])

  const act = (action: typeof bridge.stopWork) => () => {
    heading.current?.focus()
    void attempt(action({ batch: id }))
  }

  return (
    <section className="batch stack" aria-label={name}>
      <div className="row wrap">
        <h2>
          <button ref={heading} type="button" className="row" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? <ChevronDown /> : <ChevronRight />} {name}
          </button>
        </h2>
        <span className="batch-base row muted" title="The branch that it merges into">
          <GitBranch /> {base}
        </span>
        <span className="batch-progress muted">
          <span role="status">{progressOf(batch)}</span>
          {cost > 0 && ` · ${formatCost(cost)}`}
        </span>
        <Button look="quiet" onClick={() => editBatch(batch)}>
          Specs and options
        </Button>
        {workstreams.some(({ can }) => can.includes('stop')) && (
          <Button onClick={act(bridge.stopWork)}>Stop all</Button>
        )}
        {workstreams.some(({ can, state }) => can.includes('retry') || state === 'waiting') && (
          <Button onClick={act(bridge.retryWork)}>Carry on</Button>
        )}
        {cleanup.button}
      </div>
      {cleanup.report}
      {open && (
        <>
          <Graph batch={batch} />
          <div className="batch-notes stack" aria-live="polite">
            {workstreams.map((work) => (
              <Problem key={work.id} work={work} />
            ))}
          </div>
          <OverlapWarnings among={workstreams.flatMap(({ session }) => session ?? [])} />
        </>
      )}
    </section>
  )
}
