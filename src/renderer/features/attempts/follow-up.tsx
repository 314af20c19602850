import '../composer/composer.css'
import { useAtom } from 'jotai'
import { type KeyboardEvent, useState } from 'react'
import { bridge } from '../../state/bridge.ts'
import { windowAtom } from '../../state/window-atom.ts'
import { Button } from '../../ui/button.tsx'
import { isComposing } from '../../ui/keys.ts'
import { showError } from '../../ui/toast.tsx'

/** By group. */
const draftsAtom = windowAtom<Record<string, string>>('follow-ups', {})

/** One message for every attempt. Those that are at work queue it. */
export function FollowUp({ group, sessions }: { group: string; sessions: string[] }) {
  const [{ [group]: text = '', ...others }, setDrafts] = useAtom(draftsAtom)
  // After a failure the same message keeps its id, so those that took it do not take it again.
  const [id, setId] = useState(() => crypto.randomUUID())
  const [isSending, setSending] = useState(false)
  const canSend = text.trim() !== '' && !isSending

  function write(next: string): void {
    setDrafts(next === '' ? others : { ...others, [group]: next })
    setId(crypto.randomUUID())
  }

  async function send(): Promise<void> {
    setSending(true)
    const replies = await Promise.all(sessions.map((session) => bridge.sendPrompt({ id, session, text })))
    setSending(false)
    const errors = replies.flatMap((reply) => (reply.ok ? [] : [reply.error]))
    if (errors.length === 0) write('')
    else showError(`${errors.length} of the ${sessions.length} attempts did not get the message. ${errors[0]}`)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event.nativeEvent)) return
    event.preventDefault()
    if (canSend) void send()
  }

  return (
    <div className="follow-up composer">
      <textarea
        dir="auto"
        aria-label="Message to all"
        placeholder={sessions.length === 2 ? 'Message both attempts' : `Message all ${sessions.length} attempts`}
        value={text}
        readOnly={isSending}
        onChange={(event) => write(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <Button disabled={!canSend} onClick={send}>
        Send to all
      </Button>
    </div>
  )
}
