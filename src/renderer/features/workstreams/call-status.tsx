import { useSetAtom } from 'jotai'
import type { Call } from '#core/workstreams/plan.ts'
import { useSession } from '../../state/sessions.ts'
import { showSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'

/** A question to an agent that has no answer yet, or never will. */
export function CallStatus({ call, doing }: { call: Call<unknown>; doing: string }) {
  const session = useSession(call.session ?? '')
  const showSession = useSetAtom(showSessionAtom)
  if (call.state === 'answered') return null
  const asks = session?.status === 'waiting'
  return (
    <div className="call-status row">
      {call.state === 'failed' ? (
        <span className="error">{call.error}</span>
      ) : (
        <>
          <Dot tone={asks ? 'waiting' : call.state === 'queued' ? 'idle' : 'working'} />
          <span className="muted">{asks ? 'The agent needs you.' : call.state === 'queued' ? 'Queued' : doing}</span>
        </>
      )}
      {session && (
        <Button look="quiet" onClick={() => showSession(session.id)}>
          Open the session
        </Button>
      )}
    </div>
  )
}
