import { useAtomValue } from 'jotai'
import { useEffect, useState } from 'react'
import { summarise } from '#core/policy/summary.ts'
import type { Approval, SessionView } from '#core/session/session.ts'
import { inboxAtom } from '../inbox/atoms.ts'
import { ApprovalCard } from './approval-card.tsx'

/** Long enough for a click that is on its way to land, and for the user to see why it did nothing. */
const HOLD_MS = 1500

/**
 * The oldest open request, where it cannot scroll away. It never takes the focus. One that is settled elsewhere keeps
 * its place for a moment while the pointer is on it, so that a click meant for it cannot answer the next.
 */
export function ApprovalDock({ session }: { session: SessionView }) {
  const [first] = session.approvals
  const inbox = useAtomValue(inboxAtom)
  const [pointed, setPointed] = useState<Approval>()
  const [answered, setAnswered] = useState<string>()
  const held = pointed && pointed.id !== first?.id && pointed.id !== answered ? pointed : undefined
  useEffect(() => {
    if (!held) return
    const timer = setTimeout(() => setPointed(undefined), HOLD_MS)
    return () => clearTimeout(timer)
  }, [held])

  function onAnswer({ id }: Approval): void {
    setAnswered(id)
    // A card that goes from under the pointer never reports that the pointer has left it.
    setPointed(undefined)
  }

  const shown = held ?? first
  const number = inbox.findIndex(({ key }) => key === first?.id) + 1
  const place = inbox.length > 1 ? `${number} of ${inbox.length} in the inbox` : undefined
  return (
    <>
      <p className="visually-hidden" role="status">
        {first && `Needs you: ${summarise(first)}`}
      </p>
      {shown && (
        <div
          className="approval-dock"
          onPointerOver={() => setPointed(shown)}
          onPointerLeave={() => held || setPointed(undefined)}
        >
          <ApprovalCard
            key={shown.id}
            session={session}
            approval={shown}
            settled={held !== undefined}
            note={held ? 'No longer open' : place}
            onAnswer={() => onAnswer(shown)}
          />
        </div>
      )}
    </>
  )
}
