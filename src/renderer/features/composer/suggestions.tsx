import { File, Folder } from 'lucide-react'
import { type ComponentProps, type RefObject, useEffect, useId, useState } from 'react'
import type { Result } from '#core/result.ts'
import { type Recipient, type Suggestion, suggest } from './choices.ts'
import { type Mention, mentionAt } from './mention.ts'

const NO_MATCH = { '@': 'No file in this folder matches.', '/': 'The agent has listed no such command.' }

const optionId = (list: string, index: number) => `${list}-${index}`

interface ListProps {
  id: string
  sign: Mention['sign'] | undefined
  choices: Suggestion[]
  active: number
  onPick(choice: Suggestion): void
}

function ChoiceList({ id, sign, choices, active, onPick }: ListProps) {
  return (
    <div
      id={id}
      className={sign === '/' ? 'popup mentions commands' : 'popup mentions'}
      role="listbox"
      aria-label={sign === '/' ? 'Commands' : 'Files'}
      // A press must not take the focus from the field.
      onMouseDown={(event) => event.preventDefault()}
    >
      {choices.map((choice, index) => (
        <div
          key={choice.insert}
          id={optionId(id, index)}
          className="menu-item"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault()
            onPick(choice)
          }}
        >
          {sign === '@' && (choice.name.endsWith('/') ? <Folder /> : <File />)}
          <span className="ellipsis">{choice.name}</span>
          <span className="grow ellipsis muted small">{choice.detail}</span>
        </div>
      ))}
    </div>
  )
}

/** Offers files after `@` and commands after `/`. The focus stays in the field, which points at the choice. */
export function useSuggestions(
  { agent, folder }: Recipient,
  field: RefObject<HTMLTextAreaElement | null>,
  text: string,
) {
  const listId = useId()
  const [typed, setTyped] = useState<Mention & { text: string }>()
  const [found, setFound] = useState<{ query: string; sign: string; choices: Result<Suggestion[]> }>()
  const [active, setActive] = useState(0)
  // Only typing opens the list: not a recalled prompt, nor a restored draft.
  const mention = typed?.text === text ? typed : undefined
  const query = mention?.query
  const sign = mention?.sign
  const choices = found?.sign === sign && found?.choices.ok ? found.choices.value : []

  useEffect(() => {
    if (query === undefined || !sign) return setFound(undefined)
    let wanted = true
    void suggest({ agent, folder }, sign, query).then((choices) => {
      if (!wanted) return
      setFound({ query, sign, choices })
      setActive(0)
    })
    return () => {
      wanted = false
    }
  }, [agent, folder, sign, query])

  function pick(choice: Suggestion | undefined): void {
    const element = field.current
    if (!mention || element?.value !== mention.text) return
    setTyped(undefined)
    if (!choice) return
    element.setSelectionRange(mention.start, mention.start + mention.query.length + 1)
    // The one way to edit a field that keeps its undo history.
    document.execCommand('insertText', false, choice.insert)
  }

  function move(index: number): void {
    setActive(index)
    document.getElementById(optionId(listId, index))?.scrollIntoView({ block: 'nearest' })
  }

  /** Returns whether it handled the key. */
  function onKey(key: string): boolean {
    if (!mention) return false
    const picking = key === 'Enter' || key === 'Tab'
    const isCurrent = found?.query === mention.query
    // A command that is typed in full is sent.
    if (key === 'Enter' && sign === '/' && (!isCurrent || choices[active]?.name === text)) return false
    if (key === 'Escape') setTyped(undefined)
    else if (picking && !isCurrent) {
      // Typed faster than the list follows: pick from the list that was meant.
      void suggest({ agent, folder }, mention.sign, mention.query).then((late) =>
        pick(late.ok ? late.value[0] : undefined),
      )
    } else if (choices.length === 0) return false
    else if (picking) pick(choices[active])
    else if (key === 'ArrowDown') move((active + 1) % choices.length)
    else if (key === 'ArrowUp') move((active + choices.length - 1) % choices.length)
    else return false
    return true
  }

  const open = choices.length > 0
  // A field of several lines may not have the combobox role, but takes the rest of that pattern.
  const fieldProps: ComponentProps<'textarea'> = {
    'aria-autocomplete': 'list',
    'aria-haspopup': 'listbox',
    'aria-controls': open ? listId : undefined,
    'aria-activedescendant': open ? optionId(listId, active) : undefined,
    onInput({ currentTarget: { value, selectionStart } }) {
      const at = mentionAt(value, selectionStart)
      setTyped(at && { ...at, text: value })
    },
    onSelect({ currentTarget: { value, selectionStart } }) {
      if (mention?.text === value && selectionStart !== mention.start + mention.query.length + 1) setTyped(undefined)
    },
    onBlur: () => setTyped(undefined),
  }

  const remark = mention && found && (
    <p className="popup mentions muted" role="status">
      {found.choices.ok ? NO_MATCH[mention.sign] : found.choices.error}
    </p>
  )
  const list = open ? <ChoiceList id={listId} sign={sign} choices={choices} active={active} onPick={pick} /> : remark

  return { fieldProps, list, onKey }
}
