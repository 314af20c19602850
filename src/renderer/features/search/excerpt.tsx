import { atom, useAtomValue } from 'jotai'
import { useMemo } from 'react'
import type { ItemId } from '#core/transcript/item.ts'
import { ScrollBox } from '../../ui/long-text.tsx'
import { Pane } from '../../visualizers/primitives/pane.tsx'
import { excerptAtom } from './find.ts'
import { KIND_NAMES } from './kinds.ts'

/** The lines around the match that is being looked for, if this item's card does not show it. */
export function MatchExcerpt({ under }: { under: ItemId }) {
  const own = useMemo(() => atom((get) => (get(excerptAtom)?.under === under ? get(excerptAtom) : null)), [under])
  const excerpt = useAtomValue(own)?.excerpt
  if (!excerpt) return null
  const label = `${KIND_NAMES[excerpt.kind].one}, around line ${excerpt.line.toLocaleString('en')}`
  return (
    <div className="excerpt">
      <Pane header={<span className="muted">{label}</span>}>
        <ScrollBox label={label} pieces={[excerpt]}>
          {({ before, match, after }) => (
            <div key="text">
              {before}
              <mark>{match}</mark>
              {after}
            </div>
          )}
        </ScrollBox>
      </Pane>
    </div>
  )
}
