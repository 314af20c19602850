import { atom, useAtomValue, useSetAtom } from 'jotai'
import { TriangleAlert } from 'lucide-react'
import { type CSSProperties, useRef } from 'react'
import { count } from '#core/text.ts'
import { durationOf, type WorkstreamView } from '#core/workstreams/view.ts'
import { useAgent } from '../../state/sessions.ts'
import { overlapsAtom, showSessionAtom, type WorkInBatch } from '../../state/workstreams.ts'
import { Dot } from '../../ui/dot.tsx'
import { formatCost, formatDuration } from '../../ui/format.ts'
import { LineCounts } from '../../ui/line-counts.tsx'
import { WorkActions } from './actions.tsx'
import { describeWork } from './status.ts'

const secondAtom = atom(Date.now())
secondAtom.onMount = (set) => {
  const tick = () => set(Date.now())
  const timer = setInterval(tick, 1000)
  tick()
  return () => clearInterval(timer)
}

const timeOf = (work: WorkstreamView, now: number) => formatDuration(durationOf(work, now) ?? 0)
const Ticking = ({ work }: { work: WorkstreamView }) => timeOf(work, useAtomValue(secondAtom))

export function Card({ batch, work, style }: WorkInBatch & { style: CSSProperties }) {
  const { title, session, diff, costUsd, startedAt, endedAt, dependsOn } = work
  const card = useRef<HTMLElement>(null)
  const showSession = useSetAtom(showSessionAtom)
  const agent = useAgent(work.agent)
  const { tone, words } = describeWork(work)
  const clashes = useAtomValue(overlapsAtom).some(
    ({ sessions, verdict }) => verdict === 'conflict' && sessions.some((id) => id === session),
  )
  // If the step only repeats the state, something more informative is shown.
  const step = work.problem ?? (work.step.toLowerCase() === words ? work.file : work.step)
  const needs = batch.workstreams.filter(({ id }) => dependsOn.includes(id)).map((other) => other.title)
  return (
    <article ref={card} className="work-card" data-tone={tone} aria-label={title} tabIndex={-1} style={style}>
      <div className="row">
        <Dot tone={tone} />
        <h3 className="ellipsis grow" title={work.file ? `${title} (${work.file})` : title}>
          {session === undefined ? (
            title
          ) : (
            <button type="button" className="work-title ellipsis" onClick={() => showSession(session)}>
              {title}
            </button>
          )}
        </h3>
        {clashes && work.state !== 'merged' && (
          <span className="clash row" role="img" aria-label="Would conflict" title="Would conflict">
            <TriangleAlert />
          </span>
        )}
        {diff && diff.files > 0 && (
          <span className="small" title={count(diff.files, 'file')}>
            <LineCounts {...diff} />
          </span>
        )}
      </div>
      <p className="row muted small">
        <span className="ellipsis grow">
          {agent.name} · <span className="work-state">{words}</span>
        </span>
        <span className="work-spent">
          {startedAt !== undefined && (endedAt === undefined ? <Ticking work={work} /> : timeOf(work, endedAt))}
        </span>
      </p>
      {needs.length > 0 && <p className="visually-hidden">Depends on {needs.join(', ')}.</p>}
      <p className="ellipsis small" title={step}>
        {step}
      </p>
      <div className="work-foot row">
        <WorkActions batch={batch} work={work} home={card} />
        <span className="work-spent grow muted small">{costUsd > 0 && formatCost(costUsd)}</span>
      </div>
    </article>
  )
}
