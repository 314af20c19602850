import './composer.css'
import type { ClipboardEvent, KeyboardEvent, ReactNode, RefObject } from 'react'
import { useAgent } from '../../state/sessions.ts'
import { directionOfLines } from '../../ui/direction.ts'
import { isComposing } from '../../ui/keys.ts'
import { attachFiles, isLong } from './attach.ts'
import { AttachButton, Attachments } from './attachments.tsx'
import type { Recipient } from './choices.ts'
import { attachedOf, draftOf, typeDraft, useDraft } from './draft.ts'
import { useSuggestions } from './suggestions.tsx'
import { useFileDrop } from './use-file-drop.ts'

interface Props {
  /** Whose draft it holds: a session's id, or `NEW_SESSION`. */
  owner: string
  recipient: Recipient
  field: RefObject<HTMLTextAreaElement | null>
  placeholder: string
  readOnly?: boolean
  /** Of two on the screen, only one takes the focus and the dropped files. */
  isActive: boolean
  autoFocus: boolean
  /** Is given the keys that the list of suggestions has not taken. */
  onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void
  /** The controls below the text. */
  children: ReactNode
}

export const isPlainKey = (event: KeyboardEvent) => !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey)

/** Where a message is written: its text, its attachments, and the suggestions after `@` and `/`. */
export function MessageField(props: Props) {
  const { owner, recipient, field, placeholder, readOnly, isActive, autoFocus, children } = props
  const agent = useAgent(recipient.agent, recipient.folder)
  const text = useDraft(draftOf(owner))
  const attached = useDraft(attachedOf(owner))
  const mentions = useSuggestions(recipient, field, text)

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (isComposing(event.nativeEvent)) return
    if (isPlainKey(event) && mentions.onKey(event.key)) event.preventDefault()
    else props.onKeyDown(event)
  }

  function takeFiles(files: FileList): void {
    if (!readOnly) void attachFiles({ owner, folder: recipient.folder, takesImages: agent.conversational }, [...files])
    field.current?.focus()
  }

  function onPaste(event: ClipboardEvent): void {
    const { files } = event.clipboardData
    const pasted = event.clipboardData.getData('text/plain')
    // Spreadsheets put a picture of the cells beside their text.
    const isFiles = files.length > 0 && !(pasted && event.clipboardData.types.includes('text/html'))
    if (isFiles) takeFiles(files)
    else if (isLong(pasted)) attachedOf(owner).set({ ...attached, pastes: [...attached.pastes, pasted] })
    else return
    event.preventDefault()
  }

  useFileDrop(isActive ? takeFiles : undefined)

  return (
    <div className="composer">
      {mentions.list}
      <Attachments session={owner} attached={attached} onRemove={() => field.current?.focus()} />
      <textarea
        {...mentions.fieldProps}
        ref={field}
        aria-label="Message"
        dir={directionOfLines(text)}
        placeholder={placeholder}
        readOnly={readOnly}
        value={text}
        onChange={(event) => typeDraft(owner, event.target.value)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        // biome-ignore lint/a11y/noAutofocus: the screen is opened in order to write here
        autoFocus={autoFocus}
      />
      <div className="row">
        {agent.conversational && <AttachButton onFiles={takeFiles} />}
        {children}
      </div>
    </div>
  )
}
