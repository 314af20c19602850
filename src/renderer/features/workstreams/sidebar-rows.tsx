import { useAtomValue, useSetAtom } from 'jotai'
import { GitFork } from 'lucide-react'
import { nameOnHost } from '#core/session/place.ts'
import type { BatchView } from '#core/workstreams/view.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { allProjectsAtom, isUnreachable, useHostOf } from '../../state/hosts.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { batchesAtom, showBatchAtom, showSessionAtom, type WorkInBatch } from '../../state/workstreams.ts'
import { Dot } from '../../ui/dot.tsx'
import { baseName } from '../../ui/format.ts'
import { LineCounts } from '../../ui/line-counts.tsx'
import { UNREACHABLE } from '../sessions/status.ts'
import { describeWork, progressOf } from './status.ts'

export function BatchHeading({ batch }: { batch: BatchView }) {
  const showBatch = useSetAtom(showBatchAtom)
  const { repository, specsFolder = '' } = batch
  const project = useAtomValue(allProjectsAtom).find(({ folder }) => folder === repository)
  return (
    <button type="button" className="sidebar-heading row" title={specsFolder} onClick={() => showBatch(batch.id)}>
      <GitFork />
      <span className="ellipsis">
        {nameOnHost({ folder: repository, name: project?.name ?? baseName(repository) })} · {baseName(specsFolder)} ·{' '}
        {progressOf(batch)}
      </span>
    </button>
  )
}

/** Leads to the session that has a question, or else to the agent's. With neither, to the board. */
export function WorkRow({ batch, work }: WorkInBatch) {
  const showSession = useSetAtom(showSessionAtom)
  const showBatch = useSetAtom(showBatchAtom)
  const onScreen = useAtomValue(shownSessionAtom)
  const session = useSession(work.asking ?? work.session ?? '')
  const agent = useAgent(work.agent)
  const { tone, words } = isUnreachable(useHostOf(batch.id)) ? UNREACHABLE : describeWork(work)
  const shown = onScreen === work.session || onScreen === work.sideSession
  return (
    <div className="session-row" data-shown={shown}>
      <button
        type="button"
        className="row"
        aria-current={shown}
        onClick={() => (session ? showSession(session.id) : showBatch(batch.id))}
      >
        <Dot tone={tone} />
        <span className="grow">
          <span className="ellipsis" title={work.title}>
            {work.title}
          </span>
          <span className="ellipsis muted small">
            {agent.name} · {words}
          </span>
        </span>
        {work.diff && work.diff.files > 0 && (
          <span className="work-size small">
            <LineCounts {...work.diff} />
          </span>
        )}
      </button>
    </div>
  )
}

/** How many have something in the way of their merge. Questions and reviews are counted by the inbox. */
export function WaitingCount() {
  const all = useAtomValue(batchesAtom).flatMap(({ workstreams }) => workstreams)
  const waiting = all.filter(({ state }) => state === 'waiting').length
  return waiting > 0 && <span className="inbox-count">{waiting}</span>
}
