import { useSetAtom } from 'jotai'
import type { MouseEvent } from 'react'
import type { Failure } from '#core/session/failure.ts'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { attempt } from '../../ui/toast.tsx'
import { Remedy, retryLabel } from '../sessions/failure-bar.tsx'
import { describeStatus } from '../sessions/status.ts'
import { dismissAtom } from './atoms.ts'

interface Props {
  session: SessionView
  failure: Failure
  place: string
  onAnswer(byKey: boolean): void
}

export function FailureCard({ session, failure, place, onAnswer }: Props) {
  const { id, updatedAt } = session
  const agent = useAgent(session.agent, session.id)
  const dismiss = useSetAtom(dismissAtom)
  const answering = (act: () => unknown) => (event: MouseEvent) => {
    if (event.detail > 1) return
    act()
    onAnswer(event.detail === 0)
  }
  return (
    <div className="approval inbox-failure stack">
      <header>
        <h2>
          {agent.name}: {describeStatus(session).words}
        </h2>
      </header>
      <LongText label={`Error, ${place}`} text={failure.message} />
      <div className="row wrap">
        <Button look="primary" data-answer="yes" onClick={answering(() => attempt(bridge.retry({ session: id })))}>
          {retryLabel(failure)}
        </Button>
        <Remedy session={id} failure={failure} />
        <Button data-answer="no" onClick={answering(() => dismiss({ session: id, at: updatedAt }))}>
          Dismiss
        </Button>
      </div>
    </div>
  )
}
