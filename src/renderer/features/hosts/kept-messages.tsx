import { CloudOff } from 'lucide-react'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostOf } from '../../state/hosts.ts'
import { TakeBack } from '../composer/take-back.tsx'

/** A session's messages that are still on this machine. */
export function KeptMessages({ session }: { session: string }) {
  const host = useHostOf(session)
  const kept = host?.kept.filter((message) => message.session === session) ?? []
  if (!host || kept.length === 0) return null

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
            <TakeBack session={session} withdraw={() => bridge.withdrawMessage({ session, message: id })} />
          )}
        </li>
      ))}
    </ul>
  )
}
