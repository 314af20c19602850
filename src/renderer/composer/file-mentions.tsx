import { File } from 'lucide-react'
import { type ComponentProps, type RefObject, useEffect, useId, useState } from 'react'
import type { Result } from '#core/result.ts'
import { bridge } from '../bridge.ts'
import { baseName } from '../ui/format.ts'
import { type Mention, mentionAt, mentionOf } from './mention.ts'

/** Offers the folder's files while an `@word` is typed. The focus stays in the field, which points at the choice. */
export function useFileMentions(session: string, field: RefObject<HTMLTextAreaElement | null>, text: string) {
  const listId = useId()
  const [typed, setTyped] = useState<Mention & { text: string }>()
  const [found, setFound] = useState<{ query: string; files: Result<string[]> }>()
  const [active, setActive] = useState(0)
  // Only typing opens the list: not a recalled prompt, nor a restored draft.
  const mention = typed?.text === text ? typed : undefined
  const query = mention?.query
  const files = mention && found?.files.ok ? found.files.value : []

  useEffect(() => {
    if (query === undefined) return setFound(undefined)
    let wanted = true
    void bridge.findFiles({ session, query }).then((files) => {
      if (!wanted) return
      setFound({ query, files })
      setActive(0)
    })
    return () => {
      wanted = false
    }
  }, [session, query])

  function pick(path: string | undefined): void {
    const element = field.current
    if (!mention || element?.value !== mention.text) return
    setTyped(undefined)
    if (path === undefined) return
    element.setSelectionRange(mention.start, mention.start + mention.query.length + 1)
    // The one way to edit a field that keeps its undo history.
    document.execCommand('insertText', false, mentionOf(path))
  }

  /** Whether it took the key. */
  function onKey(key: string): boolean {
    if (!mention) return false
    const picking = key === 'Enter' || key === 'Tab'
    if (key === 'Escape') setTyped(undefined)
    else if (picking && found?.query !== mention.query) {
      // Typed faster than the list follows: pick from the list that was meant.
      void bridge.findFiles({ session, query: mention.query }).then((late) => pick(late.ok ? late.value[0] : undefined))
    } else if (files.length === 0) return false
    else if (picking) pick(files[active])
    else if (key === 'ArrowDown') setActive((active + 1) % files.length)
    else if (key === 'ArrowUp') setActive((active + files.length - 1) % files.length)
    else return false
    return true
  }

  const open = files.length > 0
  // A field of several lines may not have the combobox role, but takes the rest of that pattern.
  const fieldProps: ComponentProps<'textarea'> = {
    'aria-autocomplete': 'list',
    'aria-haspopup': 'listbox',
    'aria-controls': open ? listId : undefined,
    'aria-activedescendant': open ? `${listId}-${active}` : undefined,
    onInput({ currentTarget: { value, selectionStart } }) {
      const at = mentionAt(value, selectionStart)
      setTyped(at && { ...at, text: value })
    },
    onSelect({ currentTarget: { value, selectionStart } }) {
      if (mention?.text === value && selectionStart !== mention.start + mention.query.length + 1) setTyped(undefined)
    },
    onBlur: () => setTyped(undefined),
  }

  const list = open ? (
    <div id={listId} className="popup mentions" role="listbox" aria-label="Files">
      {files.map((path, index) => (
        <div
          key={path}
          id={`${listId}-${index}`}
          className="menu-item"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault()
            pick(path)
          }}
        >
          <File />
          <span className="ellipsis">{baseName(path)}</span>
          <span className="grow ellipsis muted small">{path.slice(0, Math.max(0, path.lastIndexOf('/')))}</span>
        </div>
      ))}
    </div>
  ) : (
    mention &&
    found && (
      <p className="popup mentions muted" role="status">
        {found.files.ok ? 'No file in this folder matches.' : found.files.error}
      </p>
    )
  )

  return { fieldProps, list, onKey }
}
