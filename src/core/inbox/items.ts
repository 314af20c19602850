import type { Failure } from '../session/failure.ts'
import type { Approval, SessionView } from '../session/session.ts'

/** For each session whose failure was dismissed, its `updatedAt` then. The next failure has another. */
export type Dismissed = Record<string, number>

export type InboxItem = { key: string; session: SessionView } & (
  | { kind: 'approval'; approval: Approval }
  | { kind: 'failure'; failure: Failure }
)

/** All that waits for the user. Requests come first, since an agent stands still for each; then the oldest turn. */
export function inboxItems(sessions: Iterable<SessionView>, dismissed: Dismissed): InboxItem[] {
  const concerned = [...sessions]
    .filter(({ status }) => status === 'waiting' || status === 'failed')
    .sort((a, b) => a.updatedAt - b.updatedAt)
  const requests = concerned.flatMap((session) =>
    session.approvals.map((approval): InboxItem => ({ kind: 'approval', key: approval.id, session, approval })),
  )
  const failures = concerned.flatMap((session): InboxItem[] => {
    const { id, status, failure, archived, updatedAt } = session
    if (status !== 'failed' || !failure || archived || dismissed[id] === updatedAt) return []
    return [{ kind: 'failure', key: `${id}:${updatedAt}`, session, failure }]
  })
  return [...requests, ...failures]
}
