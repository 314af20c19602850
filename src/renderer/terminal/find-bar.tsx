import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type KeyboardEvent, type Ref, useEffect, useState } from 'react'
import { Button } from '../ui/button.tsx'
import { isComposing } from '../ui/keys.ts'
import type { Mirror } from './mirror.ts'

/** The search addon stops counting here. */
const MAX_COUNTED = 1000

function describe({ resultIndex, resultCount }: { resultIndex: number; resultCount: number }): string {
  if (resultCount === 0) return 'No matches'
  return resultCount >= MAX_COUNTED ? `${MAX_COUNTED}+ matches` : `${resultIndex + 1} of ${resultCount}`
}

export function FindBar({ mirror, field, onClose }: { mirror: Mirror; field: Ref<HTMLInputElement>; onClose(): void }) {
  const [text, setText] = useState('')
  const [matches, setMatches] = useState('')

  useEffect(() => {
    const subscription = mirror.onMatches((found) => setMatches(describe(found)))
    return () => subscription.dispose()
  }, [mirror])

  function close(): void {
    mirror.endFind()
    mirror.focus()
    onClose()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent)) return
    if (event.key === 'Escape') {
      // Or it would stop the agent's turn as well.
      event.preventDefault()
      close()
    } else if (event.key === 'Enter' && event.target instanceof HTMLInputElement) {
      mirror.find(text, event.shiftKey ? 'down' : 'up')
    }
  }

  return (
    <search className="terminal-find row" onKeyDown={onKeyDown}>
      <input
        ref={field}
        aria-label="Find in the terminal"
        placeholder="Find"
        value={text}
        onChange={({ target }) => {
          setText(target.value)
          mirror.find(target.value, 'up', true)
        }}
        // biome-ignore lint/a11y/noAutofocus: it was opened in order to type in it
        autoFocus
      />
      <output className="muted small">{text && matches}</output>
      <Button look="icon" aria-label="Earlier match" title="Enter" onClick={() => mirror.find(text, 'up')}>
        <ChevronUp />
      </Button>
      <Button look="icon" aria-label="Later match" title="Shift Enter" onClick={() => mirror.find(text, 'down')}>
        <ChevronDown />
      </Button>
      <Button look="icon" aria-label="Close find" title="Esc" onClick={close}>
        <X />
      </Button>
    </search>
  )
}
