import { ListTree } from 'lucide-react'
import { Button } from '../button.tsx'

const LABEL = 'Tree of files'

/** Shows or hides the tree beside a view. */
export function TreeToggle({ isShown, onChange }: { isShown: boolean; onChange(isShown: boolean): void }) {
  return (
    <Button look="icon" aria-label={LABEL} title={LABEL} aria-pressed={isShown} onClick={() => onChange(!isShown)}>
      <ListTree />
    </Button>
  )
}
