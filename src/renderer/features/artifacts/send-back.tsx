import { CornerUpLeft } from 'lucide-react'
import { bridge } from '../../state/bridge.ts'
import { useDisclosure } from '../../state/transcript-scope.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { promptSent } from '../composer/draft.ts'

/** Sends the report of an action's failure as the next message, once. */
export function SendBack({ session, action, report }: { session: string; action: string; report(): string }) {
  const [sent = false, setSent] = useDisclosure(`sent:${action}`)

  async function send(): Promise<void> {
    setSent(true)
    const result = await attempt(bridge.sendPrompt({ id: crypto.randomUUID(), session, text: report() }))
    if (result.ok) promptSent.emit(session)
    else setSent(false)
  }

  return (
    <div>
      <Button disabled={sent} onClick={send}>
        <CornerUpLeft />
        {sent ? 'Sent to the model' : 'Send to the model'}
      </Button>
    </div>
  )
}
