import { useAtomValue, useSetAtom } from 'jotai'
import { ChevronDown, ChevronRight, GitBranch } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { JobView } from '#core/workstreams/view.ts'
import { bridge } from '../bridge.ts'
import { Button } from '../ui/button.tsx'
import { baseName, formatCost, relativeTo } from '../ui/format.ts'
import { attempt } from '../ui/toast.tsx'
import { OverlapWarnings } from '../worktrees/overlap-warnings.tsx'
import { boardViewAtom, isOver } from './atoms.ts'
import { useCleanup } from './cleanup.tsx'
import { editJobAtom } from './draft.ts'
import { Graph } from './graph.tsx'
import { Problem } from './problem.tsx'
import { progressOf } from './status.ts'

/** One run of a specs folder, or one session in a worktree of its own. */
export function Job({ job }: { job: JobView }) {
  const { id, repository, specsFolder, base, workstreams } = job
  const view = useAtomValue(boardViewAtom)
  const editJob = useSetAtom(editJobAtom)
  const [open, setOpen] = useState(!isOver(job))
  const heading = useRef<HTMLButtonElement>(null)
  // A single session that has changed nothing never merges, so this is the only way to be rid of its worktree.
  const unused = specsFolder === undefined && job.state !== 'running' && !workstreams[0]?.diff?.files
  const cleanup = useCleanup(job, () => heading.current?.focus(), unused)
  const name = `${baseName(repository)} · ${specsFolder ? relativeTo(repository, specsFolder) : 'single session'}`
  const cost = workstreams.reduce((sum, { costUsd }) => sum + costUsd, 0)

  useEffect(() => {
    if (view.job !== id) return
    setOpen(true)
    heading.current?.focus({ preventScroll: true })
    heading.current?.closest('section')?.scrollIntoView()
  }, [view, id])

  const act = (action: typeof bridge.stopWork) => () => {
    heading.current?.focus()
    void attempt(action({ job: id }))
  }

  return (
    <section className="job stack" aria-label={name}>
      <div className="row wrap">
        <h2>
          <button ref={heading} type="button" className="row" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? <ChevronDown /> : <ChevronRight />} {name}
          </button>
        </h2>
        <span className="job-base row muted" title="The branch that it merges into">
          <GitBranch /> {base}
        </span>
        <span className="job-progress muted">
          <span role="status">{progressOf(job)}</span>
          {cost > 0 && ` · ${formatCost(cost)}`}
        </span>
        {specsFolder !== undefined && (
          <>
            <Button look="quiet" onClick={() => editJob(job)}>
              Specs and options
            </Button>
            {workstreams.some(({ can }) => can.includes('stop')) && (
              <Button onClick={act(bridge.stopWork)}>Stop all</Button>
            )}
            {workstreams.some(({ can, state }) => can.includes('retry') || state === 'waiting') && (
              <Button onClick={act(bridge.retryWork)}>Carry on</Button>
            )}
          </>
        )}
        {cleanup.button}
      </div>
      {cleanup.report}
      {open && (
        <>
          <Graph job={job} />
          <div className="job-notes stack" aria-live="polite">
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
