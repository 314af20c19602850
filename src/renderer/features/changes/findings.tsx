import { Bot } from 'lucide-react'
import { type MouseEvent, useMemo } from 'react'
import { type LineComment, placeOf } from '#core/changes/comments.ts'
import type { Finding } from '#core/changes/opinion.ts'
import { ok } from '#core/result.ts'
import { head } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { reveal } from '../../ui/reveal.tsx'
import { attempt } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { QUOTED_CHARS, useComments } from './comments.tsx'
import { useReview } from './review-context.ts'
import { focusStop } from './stops.ts'

const NONE = ok<Finding[]>([])

/** What reviewers have found in a session's changes, by path. */
export function useFindings(session: string): ReadonlyMap<string, Finding[]> {
  const { findingsChangedAt, unreachable } = useSession(session) ?? {}
  const found = useLoaded(
    async () => (findingsChangedAt === undefined ? NONE : bridge.listFindings({ session })),
    [session, findingsChangedAt, unreachable].join(),
  )
  return useMemo(() => Map.groupBy(found?.ok ? found.value : [], ({ path }) => path), [found])
}

/** Without `at`, its line is not shown above it, so it says where it was found. */
export function FindingBox({ finding, at }: { finding: Finding; at?: LineComment }) {
  const { session } = useReview()
  const comments = useComments(session)
  const { name } = useAgent(finding.agent, session)
  const { id, path, line = 0, code = '', text } = finding
  const blank = at ?? { path, side: 'new', line, code: head(code, QUOTED_CHARS), text: '' }
  const place = placeOf(blank)
  const drop = () => attempt(bridge.dropFinding({ session, finding: id }))

  function dismiss({ currentTarget }: MouseEvent): void {
    // The button is about to go, and would take the focus with it.
    focusStop(currentTarget, 'previous')
    void drop()
  }

  /** A line has one comment, so this goes after what is there. */
  function take(): void {
    const earlier = comments.find(blank)?.text.trim() ?? ''
    comments.add(blank)
    if (!earlier.includes(text)) comments.edit({ ...blank, text: earlier ? `${earlier}\n\n${text}` : text })
    void drop()
  }

  return (
    <article className="line-comment finding" aria-label={`Review by ${name} of ${place}`}>
      <div className="row small muted">
        <Bot />
        <span className="grow ellipsis">Review by {name}</span>
        <button type="button" className="link-button" onClick={take}>
          Add to comments
        </button>
        <button type="button" className="link-button muted" onClick={dismiss}>
          Dismiss
        </button>
      </div>
      {!at && path !== '' && (
        <code className="ellipsis muted small">
          {place} {code.trim()}
        </code>
      )}
      <p dir="auto">{reveal(text.replaceAll('\r\n', '\n'))}</p>
    </article>
  )
}

/** Findings whose file or line is not shown. */
export function StrayFindings({ findings = [] }: { findings: Finding[] | undefined }) {
  return findings.map((finding) => <FindingBox key={finding.id} finding={finding} />)
}
