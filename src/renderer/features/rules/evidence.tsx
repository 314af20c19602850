import './rules.css'
import type { Evidence, Examples } from '#core/policy/evidence.ts'
import { count } from '#core/text.ts'
import { reveal } from '../../ui/reveal.tsx'

function ExampleList({ label, examples: { first, others } }: { label: string; examples: Examples }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <ul aria-label={label} tabIndex={0}>
      {first.map(({ text, times }, index) => (
        <li key={index} className="row">
          <code className="grow">{reveal(text)}</code>
          <span className="muted">{times.toLocaleString('en')} ×</span>
        </li>
      ))}
      {others > 0 && <li className="muted">and {count(others, 'other')}</li>}
    </ul>
  )
}

/** What a rule would have done so far. What the user denied is never folded away. */
export function EvidenceView({
  evidence: { saved, passed, denied },
  isOpen,
}: {
  evidence: Evidence
  isOpen?: boolean
}) {
  return (
    <>
      {saved === 0 ? (
        <p className="muted small">This would have saved no question.</p>
      ) : (
        <details className="evidence small" open={isOpen}>
          <summary>This would have saved {count(saved, 'question')}</summary>
          <ExampleList label="Would have passed" examples={passed} />
        </details>
      )}
      {denied.first.length > 0 && (
        <details className="evidence denied small" open>
          <summary>It would also have passed what you denied</summary>
          <ExampleList label="Denied" examples={denied} />
        </details>
      )}
    </>
  )
}
