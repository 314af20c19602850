import './raw-view.css'
import { memo, useEffect, useMemo, useState, useSyncExternalStore } from 'react'
import type { RawLine } from '#core/contract/contract.ts'
import type { Stream } from '#core/log.ts'
import { bridge } from '../../state/bridge.ts'
import { onTranscriptUpdate } from '../../state/transcript-updates.ts'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { createRowWindow } from '../../ui/paging/row-window.ts'
import { WindowedList } from '../../ui/paging/windowed-list.tsx'
import { attempt } from '../../ui/toast.tsx'

const LABELS: Record<Stream, string> = { stdout: 'out', stderr: 'err', stdin: 'in', console: 'app' }

const positionOf = (line: RawLine) => line.position

const Line = memo(function Line({ session, position, stream, ts, text, replayed }: RawLine & { session: string }) {
  const [whole, setWhole] = useState<string>()
  async function toggle(): Promise<void> {
    const loaded = whole === undefined ? await attempt(bridge.wholeLine({ session, position })) : undefined
    setWhole(loaded?.ok ? loaded.value : undefined)
  }
  return (
    <div className="raw-line" data-stream={stream}>
      <button
        type="button"
        className="row mono"
        aria-expanded={whole !== undefined}
        title={new Date(ts).toLocaleString()}
        onClick={toggle}
      >
        <span className="raw-position muted">{position}</span>
        <span className="raw-stream">{LABELS[stream]}</span>
        {replayed && <span className="muted">replayed</span>}
        <span className="ellipsis">{text}</span>
      </button>
      {whole !== undefined && (
        <div className="raw-whole row">
          <LongText className="boxed grow" label={`Line ${position}`} text={whole} />
          <CopyButton text={whole} label="Copy line" />
        </div>
      )}
    </div>
  )
})

/** The log itself: every line to and from the agent, known to its parser or not. */
export function RawView({ session }: { session: string }) {
  const list = useMemo(
    () =>
      createRowWindow({
        load: (anchor) => bridge.rawPage({ session, anchor }),
        idOf: positionOf,
        from: ({ position }) => ({ after: position - 1 }),
      }),
    [session],
  )
  const state = useSyncExternalStore(list.subscribe, list.get)
  useEffect(() => {
    list.open()
    return onTranscriptUpdate(session, list.grow)
  }, [list, session])

  if (state.loaded && state.rows.length === 0)
    return <Empty title="Nothing yet" text="Every line to and from the agent appears here." />
  const draw = (line: RawLine) => <Line key={line.position} session={session} {...line} />
  return <WindowedList label="Raw log" list={list} state={state} shown={state.rows} idOf={positionOf} draw={draw} />
}
