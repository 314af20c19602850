import { CloudOff, Pencil, X } from 'lucide-react'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostOf } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { restoreMessage } from '../composer/draft.ts'

/** A session's messages that are still on this machine. */
export function KeptMessages({ session }: { session: string }) {
  const host = useHostOf(session)
  const kept = host?.kept.filter((message) => message.session === session) ?? []
  if (!host || kept.length === 0) return null
  const withdraw = (message: string) => attempt(bridge.withdrawMessage({ session, message }))
  async function edit(message: string): Promise<void> {
    const taken = await withdraw(message)
    if (taken.ok) restoreMessage(session, taken.value)
  }

  return (
    <ul className="queue" aria-label="Messages not yet sent">
      {kept.map(({ id, text, imageCount, mayHaveArrived, refusal }) => (
        <li key={id} className="row">
          <CloudOff />
          <span className="grow ellipsis">{text}</span>
          {imageCount > 0 && <span className="small">{count(imageCount, 'image')}</span>}
          <span className={refusal ? 'small error ellipsis' : 'small'} title={refusal}>
            {refusal ?? (mayHaveArrived ? `On its way to ${host.name}` : `Waits for ${host.name}`)}
          </span>
          {!mayHaveArrived && (
            <>
              <Button look="icon" aria-label="Edit message" title="Edit" onClick={() => edit(id)}>
                <Pencil />
              </Button>
              <Button look="icon" aria-label="Remove message" title="Remove" onClick={() => withdraw(id)}>
                <X />
              </Button>
            </>
          )}
        </li>
      ))}
    </ul>
  )
}
