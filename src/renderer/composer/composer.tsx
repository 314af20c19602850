import './composer.css'
import { type KeyboardEvent, useEffect, useMemo, useRef } from 'react'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../bridge.ts'
import { useAgent } from '../sessions/atoms.ts'
import { Button } from '../ui/button.tsx'
import { isComposing } from '../ui/keys.ts'
import { attempt } from '../ui/toast.tsx'
import { ModelPicker, ModePicker, UsageNote } from './controls.tsx'
import { draftOf, promptSent, useDraft } from './draft.ts'
import { useFileMentions } from './file-mentions.tsx'
import { cycleMode, settleMode } from './mode-cycle.ts'
import { createRecall } from './recall.ts'

async function send(session: string): Promise<void> {
  const draft = draftOf(session)
  const text = draft.get()
  if (text.trim() === '') return
  settleMode()
  // The prompt reaches main before the emptied draft does, so one of the two is always stored.
  const sending = attempt(bridge.sendPrompt({ session, text }))
  draft.set('')
  promptSent.emit()
  if (!(await sending).ok) draft.restore(text)
}

export function Composer({ session }: { session: SessionView }) {
  const { id, status } = session
  const agent = useAgent(session.agent)
  const text = useDraft(id)
  const inTurn = status === 'working' || status === 'waiting' || status === 'stopping'

  const field = useRef<HTMLTextAreaElement>(null)
  const mentions = useFileMentions(id, field, text)
  const recall = useMemo(() => createRecall(id), [id])
  const asking = session.approvals[0]?.id
  // An answered request takes the focus with it as it goes.
  useEffect(() => {
    if (document.activeElement === document.body && document.getSelection()?.isCollapsed) field.current?.focus()
  }, [asking])

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (isComposing(event.nativeEvent)) return
    const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey)
    if (plain && (mentions.onKey(event.key) || recall(event.key, event.currentTarget))) {
      event.preventDefault()
    } else if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault()
      void send(id)
    } else if (event.key === 'Tab' && event.shiftKey && agent.conversational && status !== 'waiting') {
      // While a request is docked above, Shift+Tab is the way to it.
      event.preventDefault()
      cycleMode(session)
    }
  }

  return (
    <div className="composer">
      {mentions.list}
      <textarea
        {...mentions.fieldProps}
        ref={field}
        aria-label="Message"
        placeholder={inTurn ? `Queue a message for ${agent.name}` : `Message ${agent.name}. @ for files`}
        value={text}
        onChange={(event) => draftOf(id).set(event.target.value)}
        onKeyDown={onKeyDown}
        // biome-ignore lint/a11y/noAutofocus: a session is opened in order to write in it
        autoFocus
      />
      <div className="row">
        <ModelPicker session={session} models={agent.models} />
        {agent.conversational && <ModePicker session={session} />}
        <UsageNote usage={session.usage} />
        {(inTurn || status === 'background') && (
          <Button
            title={status === 'stopping' ? 'End the agent now' : 'Esc'}
            // A second Stop ends the process, which a double click does not mean.
            onClick={(event) => event.detail <= 1 && attempt(bridge.stop({ session: id }))}
          >
            {status === 'stopping' ? 'Stopping…' : 'Stop'}
          </Button>
        )}
        {!agent.conversational && status === 'idle' && (
          <Button onClick={() => attempt(bridge.releaseQueue({ session: id }))}>Run again</Button>
        )}
        {(!inTurn || text.trim() !== '') && (
          <Button look="primary" disabled={text.trim() === ''} onClick={() => send(id)}>
            {inTurn ? 'Queue' : 'Send'}
          </Button>
        )}
      </div>
    </div>
  )
}
