import './worktrees.css'
import type { Sample } from '#core/sample.ts'
import { reveal } from '../../ui/reveal.tsx'

/** The start of a list of commits or files, under a heading. An empty one is left out. */
export function SampleList({ heading, sample, mono }: { heading: string; sample: Sample; mono?: boolean }) {
  const { first, total } = sample
  if (total === 0) return null
  return (
    <div className="sample-list">
      <h3 className="small">{heading}</h3>
      <ul aria-label={heading}>
        {first.map((entry, index) => (
          <li key={index} className={mono ? 'mono' : undefined}>
            {reveal(entry)}
          </li>
        ))}
        {total > first.length && (
          <li className="muted small">and {(total - first.length).toLocaleString('en')} more</li>
        )}
      </ul>
    </div>
  )
}
