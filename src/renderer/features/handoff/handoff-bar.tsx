import { useAtom } from 'jotai'
import type { Handoff } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import { Button } from '../../ui/button.tsx'
import { shownTabAtom, takeBack } from './actions.ts'

function wordsFor(agent: string, { purpose, problem }: Handoff): { text: string; action: string } {
  if (problem !== undefined) return { text: `${agent} has left the terminal. ${problem}`, action: 'Close' }
  if (purpose === 'sign-in') {
    return { text: `Sign in to ${agent} in the terminal. Signalbox then tries again.`, action: 'Cancel' }
  }
  return {
    text: `${agent}’s own permissions apply in its terminal, not Signalbox’s modes, rules or guard. Exit it to bring this conversation’s turns back; those after /clear or /resume stay there.`,
    action: 'Take back',
  }
}

/** Shown while the session is in the agent's own terminal, with the button that takes it back. */
export function HandoffBar({ session, agent, handoff }: { session: SessionView; agent: string; handoff: Handoff }) {
  const { text, action } = wordsFor(agent, handoff)
  const [tabOf, setTab] = useAtom(shownTabAtom)
  const other = tabOf(session) === 'terminal' ? 'transcript' : 'terminal'
  return (
    <div className={`handoff-bar callout row wrap ${handoff.problem === undefined ? '' : 'bad'}`} role="status">
      <span className="grow">{text}</span>
      <Button look="quiet" onClick={() => setTab(session, other)}>
        Show the {other}
      </Button>
      <Button onClick={() => takeBack(session.id)}>{action}</Button>
    </div>
  )
}
