import { useEffect, useMemo, useState } from 'react'
import type { Attempt } from '#core/session/attempt.ts'
import type { AttemptSession } from '#core/session/attempt-group.ts'
import type { SessionUsage } from '#core/session/session.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { formatCost, formatCount, formatDuration } from '../../ui/format.ts'
import { LineCounts } from '../../ui/line-counts.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { Markdown } from '../../visualizers/markdown/markdown.tsx'
import { totalLines } from '../changes/changes-tab.tsx'
import type { ListedChanges } from '../changes/use-changes.ts'

/** What the agent said that it cost, or else its tokens. Nothing is estimated. */
function describeCost({ costUsd, inputTokens, cachedTokens, outputTokens }: SessionUsage): string | undefined {
  if (costUsd > 0) return formatCost(costUsd)
  const tokens = inputTokens + cachedTokens + outputTokens
  return tokens > 0 ? `${formatCount(tokens)} tokens` : undefined
}

function useWorkedMs({ workedMs, workingSince }: Attempt): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (workingSince === undefined) return
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [workingSince])
  // Another host's clock may be ahead of this one.
  return workedMs + Math.max(0, now - (workingSince ?? now))
}

/** The size of an attempt's change, its time and its cost. */
export function AttemptFigures({ session, changes }: { session: AttemptSession; changes?: ListedChanges }) {
  const workedMs = useWorkedMs(session.attempt)
  const figures = [
    changes && !changes.hasFailed && count(changes.total, 'file'),
    workedMs > 0 && formatDuration(workedMs),
    describeCost(session.usage),
  ]
  return (
    <p className="attempt-figures row small">
      {changes && changes.total > 0 && <LineCounts {...totalLines(changes)} />}
      <span className="muted ellipsis">{figures.filter(Boolean).join(' · ')}</span>
    </p>
  )
}

/** An attempt's answer, or while it works, the step that it is at. */
export function AttemptAnswer({ session }: { session: AttemptSession }) {
  const { id, folder, status, activity, updatedAt, usage, unreachable } = session
  const version = [status, activity, updatedAt, usage.outputTokens, unreachable].join()
  const progress = useLoaded(() => bridge.attemptProgress({ session: id }), version)
  const scope = useMemo(() => ({ session: id, folder, waiting: new Set<string>() }), [id, folder])
  if (!progress) return null
  if (!progress.ok) return <p className="muted">{progress.error}</p>
  const { answer, doing } = progress.value
  if (status === 'working' || status === 'waiting') return <p className="muted">{doing ?? 'Starting…'}</p>
  return (
    <ScopeContext value={scope}>
      <Markdown text={answer} />
    </ScopeContext>
  )
}
