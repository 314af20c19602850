import { type Ref, useEffect, useState } from 'react'
import { type FindActions, FindButtons, findKeys } from '../../ui/find-controls.tsx'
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

  const move: FindActions['move'] = (way) => mirror.find(text, way === 'earlier' ? 'up' : 'down')

  return (
    <search className="terminal-find row" onKeyDown={findKeys({ move, close })}>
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
      <FindButtons move={move} close={close} />
    </search>
  )
}
