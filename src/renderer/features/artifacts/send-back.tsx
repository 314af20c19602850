import { atom, useAtom } from 'jotai'
import { CornerUpLeft } from 'lucide-react'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { promptSent } from '../composer/draft.ts'

/** What has been reported. One failure can have its button in several places. */
const sentAtom = atom<ReadonlySet<string>>(new Set<string>())

export async function sendToModel(session: string, text: string): Promise<boolean> {
  const result = await attempt(bridge.sendPrompt({ id: crypto.randomUUID(), session, text }))
  if (result.ok) promptSent.emit(session)
  return result.ok
}

/** Sends the report of a failure as the next message, once. `about` names the failure. */
export function SendBack({ session, about, report }: { session: string; about: string; report(): string }) {
  const [all, setAll] = useAtom(sentAtom)
  const key = `${session} ${about}`
  const sent = all.has(key)

  async function send(): Promise<void> {
    setAll((before) => new Set(before).add(key))
    if (!(await sendToModel(session, report()))) setAll((now) => new Set([...now].filter((other) => other !== key)))
  }

  return (
    <Button disabled={sent} onClick={send}>
      <CornerUpLeft />
      {sent ? 'Sent to the model' : 'Send to the model'}
    </Button>
  )
}
