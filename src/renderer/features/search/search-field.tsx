import type { ClipboardEvent, ComponentProps } from 'react'
import { MAX_SEARCH_CHARS } from '#core/search/query.ts'

/** A field of one line would make a space of each pasted line break, so this sign stands for it. */
const BREAK = '␤'

function paste(event: ClipboardEvent): void {
  const text = event.clipboardData.getData('text/plain').replace(/^[\r\n]+|(?<![\r\n])[\r\n]+$/g, '')
  event.preventDefault()
  // Unlike a new value, this can be undone.
  document.execCommand('insertText', false, text.replace(/\r?\n/g, BREAK))
}

export function SearchField({
  text,
  onText,
  ...rest
}: ComponentProps<'input'> & { text: string; onText(text: string): void }) {
  return (
    <input
      {...rest}
      maxLength={MAX_SEARCH_CHARS}
      value={text.replaceAll('\n', BREAK)}
      onChange={({ target }) => onText(target.value.replaceAll(BREAK, '\n'))}
      onPaste={paste}
    />
  )
}
