import { summarise } from '#core/policy/summary.ts'
import type { SessionView } from '#core/session/session.ts'
import { ApprovalCard } from './approval-card.tsx'

/** The oldest open request, where it cannot scroll away. It never takes the focus. */
export function ApprovalDock({ session }: { session: SessionView }) {
  const [first, ...rest] = session.approvals
  return (
    <>
      <p className="visually-hidden" role="status">
        {first && `Needs you: ${summarise(first)}`}
      </p>
      {first && (
        <ApprovalCard
          key={first.id}
          session={session}
          approval={first}
          note={rest.length > 0 ? `1 of ${rest.length + 1}` : undefined}
        />
      )}
    </>
  )
}
