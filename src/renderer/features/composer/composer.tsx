import { useAtomValue } from 'jotai'
import { type KeyboardEvent, useEffect, useMemo, useRef } from 'react'
import { folderOnHost } from '#core/hosts.ts'
import { COMMAND, type SessionView } from '#core/session/session.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { commandOf, useKeys } from '../../state/keys.ts'
import { useAgent } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { Pickers, UsageNote } from './controls.tsx'
import { attachedOf, draftOf, useDraft } from './draft.ts'
import { isPlainKey, MessageField } from './message-field.tsx'
import { cycleMode } from './mode-cycle.ts'
import { createRecall } from './recall.ts'
import { isBlank, send } from './send.ts'

export function Composer({ session }: { session: SessionView }) {
  const { id, status } = session
  const agent = useAgent(session.agent, session.id)
  const hasModes = agent.conversational || agent.artifacts
  const text = useDraft(draftOf(id))
  const attached = useDraft(attachedOf(id))
  const blank = isBlank(text, attached)
  const inTurn = status === 'working' || status === 'waiting' || status === 'stopping'
  const takesMessages = session.agent !== COMMAND
  const isCommandAtRest = takesMessages && !agent.conversational && status === 'idle'
  const hasProcess = session.live?.confined !== undefined
  const invitation = inTurn ? `Queue a message for ${agent.name}` : `Message ${agent.name}. @ for files, / for commands`

  const field = useRef<HTMLTextAreaElement>(null)
  const isCurrent = useAtomValue(shownSessionAtom) === id
  const stopKeys = useKeys('stop')
  const recall = useMemo(() => createRecall(id), [id])
  const asking = session.approvals[0]?.id
  // The focus is lost when an answered request disappears.
  useEffect(() => {
    const isFocusLost = document.activeElement === document.body && document.getSelection()?.isCollapsed
    if (isCurrent && isFocusLost) field.current?.focus()
  }, [asking, isCurrent])

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (commandOf(event) !== undefined) return
    if (isPlainKey(event) && recall(event.key, event.currentTarget)) {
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

  return (
    <MessageField
      owner={id}
      recipient={{ agent: session.agent, folder: folderOnHost(session) }}
      field={field}
      placeholder={takesMessages ? invitation : 'A command takes no messages'}
      readOnly={!takesMessages}
      isActive={isCurrent}
      autoFocus={isCurrent}
      onKeyDown={onKeyDown}
    >
      <Pickers session={session} hasModes={hasModes} />
      <div className="composer-actions row">
        <UsageNote usage={session.usage} />
        {(inTurn || status === 'background') && (
          <Button
            title={status === 'stopping' ? 'End the agent now' : stopKeys}
            // A second Stop ends the process, which a double click does not mean.
            onClick={(event) => event.detail <= 1 && attempt(bridge.stop({ session: id }))}
          >
            {status === 'stopping' ? 'Stopping…' : 'Stop'}
          </Button>
        )}
        {isCommandAtRest && hasProcess && (
          <Button title="End the agent’s process" onClick={() => attempt(bridge.stop({ session: id }))}>
            End
          </Button>
        )}
        {isCommandAtRest && !hasProcess && (
          <Button onClick={() => attempt(bridge.releaseQueue({ session: id }))}>Run again</Button>
        )}
        {(!inTurn || !blank) && (
          <Button look={blank ? undefined : 'primary'} disabled={blank} onClick={() => send(id)}>
            {inTurn ? 'Queue' : 'Send'}
          </Button>
        )}
      </div>
    </MessageField>
  )
}
