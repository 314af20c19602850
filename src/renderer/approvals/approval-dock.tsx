import { useAtomValue } from 'jotai'
import { summarise } from '#core/policy/summary.ts'
import type { SessionView } from '#core/session/session.ts'
import { inboxAtom } from '../inbox/atoms.ts'
import { ApprovalCard } from './approval-card.tsx'

/** The oldest open request, where it cannot scroll away. It never takes the focus. */
export function ApprovalDock({ session }: { session: SessionView }) {
  const [first] = session.approvals
  const inbox = useAtomValue(inboxAtom)
  const number = inbox.findIndex(({ key }) => key === first?.id) + 1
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
          note={inbox.length > 1 ? `${number} of ${inbox.length} in the inbox` : undefined}
        />
      )}
    </>
  )
}
