import { useSetAtom } from 'jotai'
import type { SessionView } from '#core/session/session.ts'
import { screenAtom } from '../../state/app.ts'
import { titleOf } from '../sessions/status.ts'

export function SessionLink({ session, className = '' }: { session: SessionView; className?: string }) {
  const setScreen = useSetAtom(screenAtom)
  return (
    <button
      type="button"
      className={`inbox-link ellipsis ${className}`}
      title="Open the session"
      onClick={() => setScreen({ name: 'session', id: session.id })}
    >
      {titleOf(session)}
    </button>
  )
}
