import { GitFork } from 'lucide-react'
import { use } from 'react'
import { count } from '#core/text.ts'
import type { TurnItem, Usage } from '#core/transcript/item.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { Button } from '../../ui/button.tsx'
import { formatCost, formatCount, formatDuration, relativeTo } from '../../ui/format.ts'
import { forkAfter } from '../sessions/session-actions.tsx'

function describeUsage({ inputTokens, cachedTokens, outputTokens, costUsd }: Usage): (string | false)[] {
  const input = inputTokens + cachedTokens
  return [
    input + outputTokens > 0 && `${formatCount(input)} in, ${formatCount(outputTokens)} out`,
    costUsd > 0 && formatCost(costUsd),
  ]
}

export function TurnEnd({ item: { id, outcome, text, durationMs, usage, files } }: { item: TurnItem }) {
  const { session, folder, canFork } = use(ScopeContext)
  const facts = [
    outcome === 'interrupted' && (text ? `Interrupted. ${text}` : 'Stopped'),
    durationMs !== undefined && formatDuration(durationMs),
    ...(usage ? describeUsage(usage) : []),
    files.length > 0 && `${count(files.length, 'file')} edited`,
  ]
  const details = [
    usage &&
      `${count(usage.inputTokens, 'input token')}, ${usage.cachedTokens.toLocaleString('en')} cached, ${usage.outputTokens.toLocaleString('en')} output`,
    ...files.map((file) => relativeTo(folder, file)),
  ]
  return (
    <div className="turn-end stack" data-outcome={outcome}>
      {outcome === 'failed' && <p className="turn-failure error">{text || 'The turn failed.'}</p>}
      <div className="row">
        <p className="muted small" title={details.filter(Boolean).join('\n')} elementtiming="transcript">
          {facts.filter(Boolean).join(' · ')}
        </p>
        {canFork && (
          <Button look="icon" aria-label="Fork from here" title="Fork from here" onClick={() => forkAfter(session, id)}>
            <GitFork />
          </Button>
        )}
      </div>
    </div>
  )
}
