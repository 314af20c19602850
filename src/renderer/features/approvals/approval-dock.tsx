import { useAtomValue } from 'jotai'
import { useEffect, useRef, useState } from 'react'
import { summarise } from '#core/policy/summary.ts'
import type { Approval, SessionView } from '#core/session/session.ts'
import { useAction } from '../../state/actions.ts'
import { shownSessionAtom, visibleSessionsAtom } from '../../state/app.ts'
import { inboxAtom } from '../inbox/atoms.ts'
import { ApprovalCard } from './approval-card.tsx'

/** Long enough for a click that is on its way to land, and for the user to see why it did nothing. */
const HOLD_MS = 1500

interface Props {
  session: SessionView
  /** For one of several docks on a screen that is no session's: its name, and whether the keys answer it. */
  column?: { name: string; takesKeys: boolean }
}

/**
 * The oldest open request, where it cannot scroll away. It never takes the focus. One that is settled elsewhere keeps
 * its place for a moment while the pointer is on it, so that a click meant for it cannot answer the next.
 */
export function ApprovalDock({ session, column }: Props) {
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

  const dock = useRef<HTMLDivElement>(null)
  const isCurrent = useAtomValue(shownSessionAtom) === session.id
  const isOnRight = useAtomValue(visibleSessionsAtom)[1] === session.id
  /** Presses the card's own button, so that a key answers only what is on the screen, and as the button would. */
  const press = (answer: string) => () => dock.current?.querySelector<HTMLElement>(`[data-answer="${answer}"]`)?.click()
  const takesKeys = (column?.takesKeys ?? isCurrent) && first !== undefined && !held
  useAction('allow', takesKeys ? press('yes') : undefined)
  useAction('alwaysAllow', takesKeys && first.offer ? press('always') : undefined)
  useAction('deny', takesKeys ? press('no') : undefined)

  const shown = held ?? first
  const number = inbox.findIndex(({ key }) => key === first?.id) + 1
  const place = inbox.length > 1 && !column ? `${number} of ${inbox.length} in the inbox` : undefined
  return (
    <>
      <p className="visually-hidden" role="status">
        {first && `Needs you: ${summarise(first)}`}
      </p>
      {shown && (
        <div
          ref={dock}
          className="approval-dock"
          onPointerOver={() => setPointed(shown)}
          onPointerLeave={() => held || setPointed(undefined)}
        >
          <ApprovalCard
            key={shown.id}
            session={session}
            approval={shown}
            place={isOnRight ? 'right pane' : column?.name}
            settled={held !== undefined}
            note={held ? 'No longer open' : place}
            onAnswer={() => onAnswer(shown)}
          />
        </div>
      )}
    </>
  )
}
