import { useAtomValue } from 'jotai'
import { type FocusEvent, type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react'
import { count } from '#core/text.ts'
import { Empty } from '../../ui/empty.tsx'
import { hasMod, MOD } from '../../ui/keys.ts'
import { inboxAtom } from './atoms.ts'
import { InboxRow } from './inbox-row.tsx'
import { arrange, type Slot } from './slots.ts'

const OPEN_ROW = '.inbox-row[data-settled="false"]'
const ANSWER_KEYS: Record<string, string> = { Enter: 'yes', Backspace: 'no' }

/** The nearest open row below or above; from no row, the first. */
function neighbour(pane: HTMLElement, from: Element | null, direction: 'down' | 'up'): HTMLElement | undefined {
  const rows = [...pane.querySelectorAll<HTMLElement>(OPEN_ROW)]
  if (!from) return rows[0]
  const lies = (where: number) => (row: Element) => from.compareDocumentPosition(row) & where
  return direction === 'down'
    ? rows.find(lies(Node.DOCUMENT_POSITION_FOLLOWING))
    : rows.findLast(lies(Node.DOCUMENT_POSITION_PRECEDING))
}

function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
  const { target, currentTarget: pane, key } = event
  // Fields, options and texts that scroll keep their own keys.
  if (!(target instanceof HTMLElement) || !(target === pane || target.matches('li, button'))) return
  if (key === 'ArrowDown' || key === 'ArrowUp') {
    const next = neighbour(pane, target.closest('.inbox-row'), key === 'ArrowDown' ? 'down' : 'up')
    if (next) event.preventDefault()
    next?.focus()
  } else if (key in ANSWER_KEYS && hasMod(event.nativeEvent) && target.matches(OPEN_ROW) && !event.repeat) {
    event.preventDefault()
    target.querySelector<HTMLElement>(`[data-answer="${ANSWER_KEYS[key]}"]`)?.click()
  }
}

/**
 * What waits for the user. Only their own keys and clicks move the focus, or a row under the pointer.
 * Each new `visit` puts the focus on the first row.
 */
export function OpenList({ visit }: { visit?: object }) {
  const items = useAtomValue(inboxAtom)
  const pane = useRef<HTMLDivElement>(null)
  const [hovered, setHovered] = useState(false)
  const [focused, setFocused] = useState<string>()
  const [answeredByKey, setAnsweredByKey] = useState<string[]>([])
  const [placed, setPlaced] = useState<Slot[]>([])

  const slots = arrange(placed, items, (key) => key === focused || (hovered && !answeredByKey.includes(key)))
  if (slots.length !== placed.length || slots.some(({ item }, index) => item !== placed[index]?.item)) setPlaced(slots)

  useLayoutEffect(() => {
    if (!pane.current) return
    // A pointer that is already there sends no event.
    setHovered(pane.current.closest('main:hover') !== null)
    if (visit) (neighbour(pane.current, null, 'down') ?? pane.current).focus()
  }, [visit])

  function onBlur({ target, relatedTarget }: FocusEvent): void {
    // The window's own blur leaves the focus where it is.
    const stays = target === document.activeElement || target.closest('.inbox-row')?.contains(relatedTarget)
    if (!stays) setFocused(undefined)
  }

  /** The next row gets the focus, and never its button: Enter pressed twice must not answer it. */
  function moveOn(key: string, row: HTMLElement, byKey: boolean): void {
    if (!pane.current) return
    const isOpen = (earlier: string) => items.some((item) => item.key === earlier)
    if (byKey) setAnsweredByKey([key, ...answeredByKey.filter(isOpen)])
    const next = byKey ? (neighbour(pane.current, row, 'down') ?? neighbour(pane.current, row, 'up')) : undefined
    const home = next ?? pane.current
    home.focus({ preventScroll: !byKey })
  }

  return (
    <section
      ref={pane}
      className="inbox-pane"
      aria-label="Open items"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      onKeyDown={onKeyDown}
      onBlur={onBlur}
      onPointerOver={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <p className="visually-hidden" role="status">
        {count(items.length, 'item')} in the inbox
      </p>
      {slots.length === 0 ? (
        <Empty
          title="Nothing needs you"
          text="Approvals, questions, failures and finished work of every session gather here."
        />
      ) : (
        <div className="column">
          <p className="inbox-keys muted small">
            <kbd>↑</kbd> <kbd>↓</kbd> move · <kbd>Tab</kbd> into an item · <kbd>{MOD} Enter</kbd> allow, try again or
            review · <kbd>{MOD} Backspace</kbd> deny or dismiss
          </p>
          <ol className="inbox-list" aria-label="Inbox">
            {slots.map(({ item, settled }, index) => (
              <InboxRow
                key={item.key}
                item={item}
                settled={settled}
                number={index + 1}
                onFocus={() => setFocused(item.key)}
                onAnswer={(row, byKey) => moveOn(item.key, row, byKey)}
              />
            ))}
          </ol>
        </div>
      )}
    </section>
  )
}
