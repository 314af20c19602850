import { FileText, Paperclip, X } from 'lucide-react'
import { useRef } from 'react'
import type { Attached } from '#core/contract/composer.ts'
import { oneLine } from '#core/text.ts'
import { Button } from '../../ui/button.tsx'
import { formatSize } from '../../ui/format.ts'
import { attachedOf, draftOf } from './draft.ts'

/** Enough to tell one paste from another. */
const CHIP_CHARS = 32

interface Props {
  session: string
  attached: Attached
  /** Removing a focused button would lose the focus. */
  onRemove(): void
}

/** The images and long pastes that go with the message. */
export function Attachments({ session, attached: { images, pastes }, onRemove }: Props) {
  if (images.length + pastes.length === 0) return null

  function remove(kind: keyof Attached, index: number): void {
    const attached = attachedOf(session)
    attached.set({ ...attached.get(), [kind]: attached.get()[kind].toSpliced(index, 1) })
    onRemove()
  }

  function unfold(text: string, index: number): void {
    const draft = draftOf(session)
    draft.set([draft.get(), text].filter(Boolean).join('\n\n'))
    remove('pastes', index)
  }

  return (
    <ul className="attachments" aria-label="Attachments">
      {images.map((url, index) => (
        <li key={index}>
          <img src={url} alt={`Attachment ${index + 1}`} />
          <Button look="icon" aria-label={`Remove image ${index + 1}`} onClick={() => remove('images', index)}>
            <X />
          </Button>
        </li>
      ))}
      {pastes.map((text, index) => (
        <li key={index}>
          <Button look="quiet" title="Unfold into the message" onClick={() => unfold(text, index)}>
            <FileText />
            {oneLine(text, CHIP_CHARS)} · {formatSize(text.length)}
          </Button>
          <Button look="icon" aria-label={`Remove pasted text ${index + 1}`} onClick={() => remove('pastes', index)}>
            <X />
          </Button>
        </li>
      ))}
    </ul>
  )
}

export function AttachButton({ onFiles }: { onFiles(files: FileList): void }) {
  const chooser = useRef<HTMLInputElement>(null)
  return (
    <>
      <Button look="icon" aria-label="Attach files" title="Attach files" onClick={() => chooser.current?.click()}>
        <Paperclip />
      </Button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files) onFiles(target.files)
          // Otherwise the same file could not be chosen again.
          target.value = ''
        }}
      />
    </>
  )
}
