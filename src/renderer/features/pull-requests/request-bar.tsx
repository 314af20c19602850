import './pull-requests.css'
import { GitPullRequest } from 'lucide-react'
import { factsOf, type PullRequest } from '#core/forge/pull-request.ts'
import type { SessionView } from '#core/session/session.ts'
import { usePaneName } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useWorkOf } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { requestActions } from './actions.tsx'
import { Facts } from './facts.tsx'
import { NEWS_ACTIONS } from './news-card.tsx'

function Trouble({ text }: { text: string }) {
  return (
    <p className="callout row small" role="status">
      <span className="grow">{text}</span>
      <Button onClick={() => attempt(bridge.refreshPullRequests({ now: true }))}>Try again</Button>
    </p>
  )
}

/** A session's pull request, with the next step that it needs. */
export function RequestBar({ session, request }: { session: SessionView; request: PullRequest }) {
  const { number, url, title, trouble } = request
  const name = usePaneName(session.id, 'Pull request')
  const { push, merge, fixChecks, answerReview } = requestActions(session, useWorkOf(session))
  const isClear = factsOf(request).every(({ tone }) => tone === 'ok' || tone === 'idle')
  const next = [push, fixChecks, answerReview, isClear && merge].find(Boolean)
  const button = (label: string, act: (() => void) | undefined, tip?: string) =>
    act && (
      <Button look={act === next ? 'primary' : undefined} title={tip} onClick={act}>
        {label}
      </Button>
    )

  return (
    <section className="worktree-bar stack" aria-label={name}>
      {trouble !== undefined && <Trouble text={trouble} />}
      <div className="request-row work-foot row wrap small">
        <GitPullRequest className="muted" />
        <button
          type="button"
          className="link-button"
          title={`${title}\n${url}`}
          onClick={() => attempt(bridge.openLink({ url }))}
        >
          #{number}
        </button>
        <span className="grow row" role="status">
          <Facts request={request} />
        </span>
        {button(NEWS_ACTIONS.checks, fixChecks, 'Puts the failing part of each log in the composer')}
        {button(NEWS_ACTIONS.review, answerReview, 'Puts the unresolved threads in the composer')}
        {button('Push…', push)}
        {button('Merge…', merge)}
      </div>
    </section>
  )
}
