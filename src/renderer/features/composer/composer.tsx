import './composer.css'
import { type ClipboardEvent, type KeyboardEvent, useEffect, useMemo, useRef } from 'react'
import { COMMAND, type SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { directionOfLines } from '../../ui/direction.ts'
import { isComposing } from '../../ui/keys.ts'
import { attempt, showError } from '../../ui/toast.tsx'
import { attachImages, isLong } from './attach.ts'
import { AttachButton, Attachments } from './attachments.tsx'
import { Pickers, UsageNote } from './controls.tsx'
import { attachedOf, draftOf, useDraft } from './draft.ts'
import { cycleMode } from './mode-cycle.ts'
import { createRecall } from './recall.ts'
import { isBlank, send } from './send.ts'
import { useSuggestions } from './suggestions.tsx'
import { useFileDrop } from './use-file-drop.ts'

export function Composer({ session }: { session: SessionView }) {
  const { id, status } = session
  const agent = useAgent(session.agent)
  const hasModes = agent.conversational || agent.artifacts
  const text = useDraft(draftOf(id))
  const attached = useDraft(attachedOf(id))
  const blank = isBlank(text, attached)
  const inTurn = status === 'working' || status === 'waiting' || status === 'stopping'
  const takesMessages = session.agent !== COMMAND
  const invitation = inTurn ? `Queue a message for ${agent.name}` : `Message ${agent.name}. @ for files, / for commands`

  const field = useRef<HTMLTextAreaElement>(null)
  const mentions = useSuggestions(id, field, text)
  const recall = useMemo(() => createRecall(id), [id])
  const asking = session.approvals[0]?.id
  // The focus is lost when an answered request disappears.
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
    } else if (event.key === 'Tab' && event.shiftKey && hasModes && status !== 'waiting') {
      // While a request is docked above, Shift+Tab is the way to it.
      event.preventDefault()
      cycleMode(session)
    }
  }

  function takeFiles(files: FileList): void {
    if (agent.conversational) void attachImages(id, [...files])
    else showError(`${agent.name} takes only text.`)
    field.current?.focus()
  }

  function onPaste(event: ClipboardEvent): void {
    const { files } = event.clipboardData
    const pasted = event.clipboardData.getData('text/plain')
    // Spreadsheets put a picture of the cells beside their text.
    const isFiles = files.length > 0 && !(pasted && event.clipboardData.types.includes('text/html'))
    if (isFiles) takeFiles(files)
    else if (isLong(pasted)) attachedOf(id).set({ ...attached, pastes: [...attached.pastes, pasted] })
    else return
    event.preventDefault()
  }

  useFileDrop(takeFiles)

  return (
    <div className="composer">
      {mentions.list}
      <Attachments session={id} attached={attached} onRemove={() => field.current?.focus()} />
      <textarea
        {...mentions.fieldProps}
        ref={field}
        aria-label="Message"
        dir={directionOfLines(text)}
        placeholder={takesMessages ? invitation : 'A command takes no messages'}
        readOnly={!takesMessages}
        value={text}
        onChange={(event) => draftOf(id).set(event.target.value)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        // biome-ignore lint/a11y/noAutofocus: a session is opened in order to write in it
        autoFocus
      />
      <div className="row">
        {agent.conversational && <AttachButton onFiles={takeFiles} />}
        <Pickers session={session} models={agent.models} hasModes={hasModes} />
        <div className="composer-actions row">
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
          {takesMessages && !agent.conversational && status === 'idle' && (
            <Button onClick={() => attempt(bridge.releaseQueue({ session: id }))}>Run again</Button>
          )}
          {(!inTurn || !blank) && (
            <Button look="primary" disabled={blank} onClick={() => send(id)}>
              {inTurn ? 'Queue' : 'Send'}
            </Button>
          )}
        </div>
      </div>
    </div>
  )
}
