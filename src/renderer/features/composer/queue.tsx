import { Clock, Pencil, X } from 'lucide-react'
import { isCommand } from '#core/session/live.ts'
import type { SessionView } from '#core/session/session.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { restoreMessage } from './draft.ts'

/** Messages that wait for their turn. After a stop or a restart they wait for the user too. */
export function Queue({ session: { id: session, queue, status, live } }: { session: SessionView }) {
  if (queue.length === 0) return null
  const firstHeld = queue.find(({ held }) => held)?.id
  const steerable = live?.steerable && (status === 'working' || status === 'waiting')
  const remove = (prompt: string) => attempt(bridge.unqueuePrompt({ session, prompt }))
  async function edit(prompt: string): Promise<void> {
    const removed = await remove(prompt)
    if (removed.ok) restoreMessage(session, removed.value)
  }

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
          <Button look="icon" aria-label="Edit message" title="Edit" onClick={() => edit(id)}>
            <Pencil />
          </Button>
          <Button look="icon" aria-label="Remove message" title="Remove" onClick={() => remove(id)}>
            <X />
          </Button>
        </li>
      ))}
    </ul>
  )
}
