import type { Answered, Call, SpecReview } from '#core/workstreams/plan.ts'
import type { Spec } from '#core/workstreams/spec.ts'
import { useAgent } from '../../state/sessions.ts'
import { Dot } from '../../ui/dot.tsx'
import { CallStatus } from './call-status.tsx'

function OpenPoints({ answer: { ready, summary, openQuestions }, outdated }: Answered<SpecReview>) {
  const tone = ready ? 'ok' : 'waiting'
  return (
    <div className="open-points">
      <p className="row">
        <Dot tone={outdated ? 'idle' : tone} />
        <span className="grow">
          <strong>{ready ? 'Ready.' : 'Not ready.'}</strong> {summary}
          {outdated && <span className="muted"> The spec has changed since.</span>}
        </span>
      </p>
      {openQuestions.length > 0 && (
        <ul aria-label="Open points">
          {[...new Set(openQuestions)].map((question) => (
            <li key={question}>{question}</li>
          ))}
        </ul>
      )}
    </div>
  )
}

interface Props {
  spec: Spec
  needs: Spec[]
  merged: boolean
  review?: Call<SpecReview>
}

export function SpecRow({
  spec: { title, file, adapter, verify, requiredCapabilities },
  needs,
  merged,
  review,
}: Props) {
  const agent = useAgent(adapter ?? '')
  const facts = [
    merged && 'Merged',
    adapter && agent.name,
    needs.length > 0 && `After ${needs.map((needed) => needed.title).join(', ')}`,
    requiredCapabilities.length > 0 && `Needs ${requiredCapabilities.join(', ')}`,
  ].filter(Boolean)
  return (
    <li aria-label={title}>
      <div className="row">
        <h3 className="grow">{title}</h3>
        <code className="ellipsis muted">{file}</code>
      </div>
      {facts.length > 0 && <p className="muted small">{facts.join(' · ')}</p>}
      {verify && (
        <p className="muted small">
          Must pass <code>{verify}</code>
        </p>
      )}
      {review?.state === 'answered' ? (
        <OpenPoints {...review} />
      ) : (
        review && <CallStatus call={review} doing="Reading…" />
      )}
    </li>
  )
}
