import { useCallback, useEffect, useState } from 'react'
import type { Item } from '#core/transcript/item.ts'
import { bridge } from '../state/bridge.ts'
import { useSession } from '../state/sessions.ts'
import { onTranscriptUpdate } from '../state/transcript-updates.ts'
import { spokenText, withoutArtifacts } from '../visualizers/markdown/spoken.ts'

/** About a minute of speech. The rest is read in the transcript, at the reader's pace. */
const MAX_SPOKEN_CHARS = 1000

/** What to say about the newest turn, if it ended after `since`. A failure has an alert of its own. */
function announcementOf(items: Item[], since: number): { id: string; text: string } | undefined {
  const end = items.findLastIndex(({ kind }) => kind === 'turn')
  const turn = items[end]
  if (turn?.kind !== 'turn' || turn.ts < since || turn.outcome === 'failed') return undefined
  if (turn.outcome === 'interrupted') return { id: turn.id, text: 'Stopped.' }
  const last = items.slice(0, end).findLast(({ kind }) => kind === 'assistant' || kind === 'user' || kind === 'turn')
  let text = ''
  if (last?.kind === 'assistant') text = last.artifacts ? withoutArtifacts(last.text) : last.text
  const answer = spokenText(text.slice(0, MAX_SPOKEN_CHARS))
  const more = text.length > MAX_SPOKEN_CHARS ? '… The transcript has the rest.' : ''
  return { id: turn.id, text: `Finished. ${answer}${more}` }
}

/** Tells a screen reader the answer once, when its turn ends. The transcript itself is never a live region. */
export function Announcer({ session }: { session: string }) {
  const [since] = useState(Date.now)
  const [said, setSaid] = useState<{ id: string; text: string }>()
  const idle = useSession(session)?.status === 'idle'

  const look = useCallback(async () => {
    const page = await bridge.itemPage({ session, parent: null, anchor: 'end' })
    const next = page.ok ? announcementOf(page.value.rows, since) : undefined
    if (next) setSaid((before) => (before?.id === next.id ? before : next))
  }, [session, since])

  // A session with a queue is never idle between turns, and a very large update has no patches: so both are watched.
  useEffect(() => {
    if (idle) void look()
  }, [idle, look])
  useEffect(
    () =>
      onTranscriptUpdate(
        session,
        (patches) => patches?.some((patch) => patch.op === 'put' && patch.item.kind === 'turn') && look(),
      ),
    [session, look],
  )

  return (
    <div className="announcer visually-hidden" aria-live="polite">
      {said && <p key={said.id}>{said.text}</p>}
    </div>
  )
}
