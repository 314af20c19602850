import './pull-requests.css'
import { factsOf, type PullRequest } from '#core/forge/pull-request.ts'

/** A request's checks, reviews and conflicts on one line, the most pressing first. */
export function Facts({ request }: { request: PullRequest }) {
  const checks = request.checks.map(({ name, state }) => `${name}: ${state}`).join('\n')
  return (
    <span className="request-facts ellipsis" title={checks || undefined}>
      {factsOf(request).map(({ tone, words }, index) => (
        <span key={words}>
          {index > 0 && ' · '}
          <span data-tone={tone}>{words}</span>
        </span>
      ))}
    </span>
  )
}
