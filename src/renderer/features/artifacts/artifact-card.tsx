import './artifacts.css'
import { Package, PanelRight } from 'lucide-react'
import type { StepItem } from '#core/transcript/item.ts'
import { workbenchWanted } from '../../state/workbench.ts'
import { Button } from '../../ui/button.tsx'
import { ActionRow } from './action-row.tsx'

interface Props {
  title: string
  /** From main's log, not from the text on screen. Missing if main found no such artifact. */
  actions?: StepItem[]
  hasWorkbench: boolean
  /** Set if there are actions before those that are loaded. */
  onEarlier?(): void
}

export function ArtifactCard({ title, actions, hasWorkbench, onEarlier }: Props) {
  const name = title || 'Untitled artifact'
  return (
    // biome-ignore lint/a11y/useSemanticElements: no form, and a landmark for each card would bury the real ones
    <div className="artifact-card" role="group" aria-label={`Artifact: ${name}`}>
      <div className="artifact-title row">
        <Package className="muted" />
        <span className="grow ellipsis">{name}</span>
        {hasWorkbench && (
          <Button look="quiet" onClick={() => workbenchWanted.emit(undefined)}>
            <PanelRight />
            Open the workbench
          </Button>
        )}
      </div>
      {!actions && <p className="artifact-actions muted">This was not carried out.</p>}
      {actions && actions.length > 0 && (
        <ul className="artifact-actions">
          {onEarlier && (
            <li>
              <Button look="quiet" onClick={onEarlier}>
                Show earlier actions
              </Button>
            </li>
          )}
          {actions.map((step) => (
            <ActionRow key={step.id} step={step} />
          ))}
        </ul>
      )}
    </div>
  )
}
