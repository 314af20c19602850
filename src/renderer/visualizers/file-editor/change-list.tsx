import { useState } from 'react'
import { count } from '#core/text.ts'
import type { FileChange } from '#core/transcript/tools.ts'
import { Button } from '../../ui/button.tsx'
import { ChangeView } from './change-view.tsx'

/** Files that are drawn at a time: each is a diff, and perhaps a worker, of its own. */
const PAGE_FILES = 20

/** A patch over any number of files. `named` is false if the title names the only one. */
export function ChangeList({ changes, named }: { changes: readonly FileChange[]; named: boolean }) {
  const [shown, setShown] = useState(PAGE_FILES)
  const hidden = changes.length - shown
  return (
    <>
      {changes.slice(0, shown).map((change, index) => (
        <ChangeView key={index} change={change} named={named} />
      ))}
      {hidden > 0 && (
        <div>
          <Button aria-expanded={false} onClick={() => setShown(shown + PAGE_FILES)}>
            Show more ({count(hidden, 'file')} left)
          </Button>
        </div>
      )}
    </>
  )
}
