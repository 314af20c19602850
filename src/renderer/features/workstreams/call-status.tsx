import { useSetAtom } from 'jotai'
import type { Call } from '#core/workstreams/plan.ts'
import { useSession } from '../../state/sessions.ts'
import { showSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'

function describeWait(call: Call<unknown>, needsUser: boolean, doing: string) {
  if (needsUser) return { tone: 'waiting', text: 'The agent needs you.' } as const
  if (call.state === 'queued') return { tone: 'idle', text: 'Queued' } as const
  return { tone: 'working', text: doing } as const
}

/** A question to an agent that has no answer yet, or never will. */
export function CallStatus({ call, doing }: { call: Call<unknown>; doing: string }) {
  const session = useSession(call.session ?? '')
  const showSession = useSetAtom(showSessionAtom)
  if (call.state === 'answered') return null
  const { tone, text } = describeWait(call, session?.status === 'waiting', doing)
  return (
    <div className="call-status row">
      {call.state === 'failed' ? (
        <span className="error">{call.error}</span>
      ) : (
        <>
          <Dot tone={tone} />
          <span className="muted">{text}</span>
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
