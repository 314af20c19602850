import { ChevronDown, ChevronUp, X } from 'lucide-react'
import type { KeyboardEvent } from 'react'
import { Button } from './button.tsx'
import { isComposing } from './keys.ts'

export interface FindActions {
  move(way: 'earlier' | 'later'): void
  close(): void
}

/** For the element that holds a find bar's field and buttons. */
export const findKeys =
  ({ move, close }: FindActions) =>
  (event: KeyboardEvent): void => {
    if (isComposing(event.nativeEvent)) return
    if (event.key === 'Escape') {
      // Otherwise Escape would stop the agent's turn as well.
      event.preventDefault()
      close()
    } else if (event.key === 'Enter' && event.target instanceof HTMLInputElement)
      move(event.shiftKey ? 'later' : 'earlier')
  }

export function FindButtons({ move, close, disabled }: FindActions & { disabled?: boolean }) {
  return (
    <>
      <Button look="icon" aria-label="Earlier match" title="Enter" disabled={disabled} onClick={() => move('earlier')}>
        <ChevronUp />
      </Button>
      <Button
        look="icon"
        aria-label="Later match"
        title="Shift Enter"
        disabled={disabled}
        onClick={() => move('later')}
      >
        <ChevronDown />
      </Button>
      <Button look="icon" aria-label="Close find" title="Esc" onClick={close}>
        <X />
      </Button>
    </>
  )
}
