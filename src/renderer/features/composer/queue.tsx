import { Clock } from 'lucide-react'
import { isCommand } from '#core/session/live.ts'
import type { SessionView } from '#core/session/session.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { TakeBack } from './take-back.tsx'

/** Messages that wait for their turn. After a stop or a restart they wait for the user too. */
export function Queue({ session: { id: session, queue, status, live } }: { session: SessionView }) {
  if (queue.length === 0) return null
  const firstHeld = queue.find(({ held }) => held)?.id
  const steerable = live?.steerable && (status === 'working' || status === 'waiting')

  return (
    <ul className="queue" aria-label="Queued messages">
      {queue.map(({ id, text, held, imageCount = 0 }) => (
        <li key={id} className="row">
          <Clock />
          <span className="grow ellipsis">{text}</span>
          {imageCount > 0 && <span className="small">{count(imageCount, 'image')}</span>}
          {steerable && !held && !isCommand(text) && (
            <Button look="quiet" onClick={() => attempt(bridge.steerPrompt({ session, prompt: id }))}>
              Send into this turn
            </Button>
          )}
          {id === firstHeld && (
            <Button look="quiet" onClick={() => attempt(bridge.releaseQueue({ session }))}>
              Send now
            </Button>
          )}
          <TakeBack session={session} withdraw={() => bridge.unqueuePrompt({ session, prompt: id })} />
        </li>
      ))}
    </ul>
  )
}
