import { type News, unseenNews } from '../forge/pull-request.ts'
import { summarise } from '../policy/summary.ts'
import type { Failure } from '../session/failure.ts'
import { type Approval, COMMAND, type SessionChange, type SessionView, TERMINAL } from '../session/session.ts'
import { count, oneLine } from '../text.ts'

/** Enough of an error to say what it is about. */
const FAILURE_CHARS = 400

/** For each session whose failure was dismissed, its `updatedAt` then. The next failure has another. */
export type Dismissed = Record<string, number>

export type InboxItem = { key: string; session: SessionView } & (
  | { kind: 'approval'; approval: Approval }
  | { kind: 'failure'; failure: Failure }
  | { kind: 'pull-request'; news: News }
  | { kind: 'review'; change: SessionChange }
)

/** Its work has ended, and has changes that nobody has reviewed. */
export function awaitsReview({ status, archived, change, reviewed }: SessionView): boolean {
  const isAtRest = status === 'idle' || status === 'background'
  return isAtRest && !archived && change !== undefined && change.digest !== reviewed
}

/** It is at work, or may have something for the inbox. Of thousands of stored sessions, few are. */
export function isActive(session: SessionView): boolean {
  return session.status !== 'idle' || session.pullRequest !== undefined || awaitsReview(session)
}

/** The sessions of a worktree share its pull request, whose news goes to the one that was used last. */
function newsItems(sessions: SessionView[]): InboxItem[] {
  const items = new Map<string, InboxItem>()
  const following = sessions.filter(
    ({ pullRequest, archived, agent }) => pullRequest && !archived && agent !== TERMINAL && agent !== COMMAND,
  )
  for (const session of following.sort((a, b) => a.updatedAt - b.updatedAt)) {
    const { pullRequest } = session
    for (const news of pullRequest ? unseenNews(pullRequest) : []) {
      const key = `${pullRequest?.url} ${news.key}`
      items.set(key, { kind: 'pull-request', key, session, news })
    }
  }
  return [...items.values()]
}

/** All that waits for the user. Requests come first, since an agent stands still for each; then failures and reviews. */
export function inboxItems(sessions: Iterable<SessionView>, dismissed: Dismissed): InboxItem[] {
  const active = [...sessions].filter(isActive)
  const concerned = active
    .filter((session) => session.status === 'waiting' || session.status === 'failed' || awaitsReview(session))
    .sort((a, b) => a.updatedAt - b.updatedAt)
  const requests = concerned.flatMap((session) =>
    session.approvals.map((approval): InboxItem => ({ kind: 'approval', key: approval.id, session, approval })),
  )
  const failures = concerned.flatMap((session): InboxItem[] => {
    const { id, status, failure, archived, updatedAt } = session
    if (status !== 'failed' || !failure || archived || dismissed[id] === updatedAt) return []
    return [{ kind: 'failure', key: `${id}:${updatedAt}`, session, failure }]
  })
  const reviews = concerned.flatMap((session): InboxItem[] => {
    const { id, change } = session
    return change && awaitsReview(session) ? [{ kind: 'review', key: `${id}:${change.digest}`, session, change }] : []
  })
  return [...requests, ...failures, ...newsItems(active), ...reviews]
}

/** An item on one line. */
export function summariseItem(item: InboxItem): string {
  if (item.kind === 'approval') return summarise(item.approval)
  if (item.kind === 'failure') return oneLine(item.failure.message, FAILURE_CHARS)
  if (item.kind === 'pull-request') return oneLine(item.news.summary, FAILURE_CHARS)
  return `${count(item.change.files, 'file')} to review`
}
