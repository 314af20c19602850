import './transcript.css'
import { useAtomValue } from 'jotai'
import { type RefObject, useEffect, useMemo, useRef, useState } from 'react'
import { hostOf } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import { usePaneName } from '../../state/app.ts'
import { useAgent } from '../../state/sessions.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { Dot } from '../../ui/dot.tsx'
import { Empty } from '../../ui/empty.tsx'
import { type ListHandle, WindowedList } from '../../ui/paging/windowed-list.tsx'
import { Rewindable } from '../changes/rewind.tsx'
import { promptSent } from '../composer/draft.ts'
import { findAtom } from '../search/find.ts'
import { FindBar } from '../search/find-bar.tsx'
import type { Row } from './fold.ts'
import { keyOf, RowView, useRows } from './rows.tsx'
import { useItems } from './use-items.ts'
import { useSpotlight } from './use-spotlight.ts'

const BUSY: Partial<Record<SessionView['status'], string>> = {
  working: 'Working',
  background: 'Running',
  stopping: 'Stopping',
}

/** A page loads in a tenth of this time. A longer wait means a rebuild from the log, as after a crash. */
const SLOW_MS = 1500

function useIsSlow(waiting: boolean): boolean {
  const [late, setLate] = useState(false)
  useEffect(() => {
    if (!waiting) return
    const timer = setTimeout(setLate, SLOW_MS, true)
    return () => clearTimeout(timer)
  }, [waiting])
  return waiting && late
}

const idOf = (row: Row) => row.id

const draw = (row: Row) => (
  <div key={keyOf(row)} className="column">
    <Rewindable item={row.id}>
      <RowView row={row} />
    </Rewindable>
  </div>
)

function Items({ session, root }: { session: SessionView; root: RefObject<HTMLElement | null> }) {
  const { id, folder, approvals, status } = session
  const agent = useAgent(session.agent, session.id)
  const { list, state } = useItems(id, null)
  const rows = useRows(id, state.rows)
  const handle = useRef<ListHandle>(null)
  useEffect(() => promptSent.subscribe((sentIn) => sentIn === id && handle.current?.toEnd()), [id])
  const label = usePaneName(id, 'Transcript')
  useSpotlight(root, handle, state, rows)

  const waitingFor = JSON.stringify(approvals.map(({ toolCallId }) => toolCallId))
  const scope = useMemo(
    () => ({
      session: id,
      folder,
      hasArtifacts: agent.artifacts,
      canFork: agent.conversational,
      waiting: new Set<string>(JSON.parse(waitingFor)),
    }),
    [id, folder, agent.artifacts, agent.conversational, waitingFor],
  )

  const doing = session.unreachable ? undefined : BUSY[status]
  const busy = useIsSlow(!state.loaded && !state.error) ? 'Preparing the transcript' : doing
  if (!state.loaded && session.unreachable) {
    return <Empty title={`The transcript is on ${hostOf(id)}`} text="It appears when that host is reached." />
  }
  if (state.loaded && rows.length === 0 && !busy) {
    return (
      <Empty
        title={`${agent.name} in ${session.project.name}`}
        text={status === 'failed' ? undefined : 'Write the first message below.'}
      />
    )
  }
  const footer = (
    <p className="column transcript-end row muted" role="status">
      {busy && <Dot tone="working" />}
      {busy}
    </p>
  )
  return (
    <ScopeContext value={scope}>
      <WindowedList
        ref={handle}
        label={label}
        list={list}
        state={state}
        shown={rows}
        idOf={idOf}
        draw={draw}
        footer={footer}
      />
    </ScopeContext>
  )
}

export function Transcript({ session }: { session: SessionView }) {
  const root = useRef<HTMLDivElement>(null)
  const find = useAtomValue(findAtom)
  return (
    <div ref={root} className="transcript">
      {find?.session === session.id && <FindBar {...find} />}
      <Items session={session} root={root} />
    </div>
  )
}
