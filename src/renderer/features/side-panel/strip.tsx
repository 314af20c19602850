import { FileDiff, FolderTree, Globe, Hammer, ListChecks } from 'lucide-react'
import { Panel } from 'react-resizable-panels'
import { count } from '#core/text.ts'
import type { Todo } from '#core/transcript/tools.ts'
import type { SidePanelTab } from '../../state/side-panel.ts'
import { Button } from '../../ui/button.tsx'
import { progressOf } from '../plan/plan-tab.tsx'

interface StripProps {
  /** How many files. */
  changed: number
  hasWorkbench: boolean
  todos: Todo[]
  onShow(tab: SidePanelTab): void
}

/** The panel while it is closed: a button for each tab. */
export function Strip({ changed, hasWorkbench, todos, onShow }: StripProps) {
  const changesLabel = changed > 0 ? `Show the changes, ${count(changed, 'file')}` : 'Show the changes'
  const planLabel = `Show the plan, ${progressOf(todos)}`
  return (
    <Panel id="side-strip" defaultSize={40} minSize={40} maxSize={40} disabled>
      <aside className="side-strip stack" aria-label="Side panel">
        <Button look="icon" aria-label={changesLabel} title={changesLabel} onClick={() => onShow('changes')}>
          <FileDiff />
          {changed > 0 && changed}
        </Button>
        <Button look="icon" aria-label="Show the files" title="Show the files" onClick={() => onShow('files')}>
          <FolderTree />
        </Button>
        <Button look="icon" aria-label="Show the preview" title="Show the preview" onClick={() => onShow('preview')}>
          <Globe />
        </Button>
        {hasWorkbench && (
          <Button
            look="icon"
            aria-label="Show the workbench"
            title="Show the workbench"
            onClick={() => onShow('workbench')}
          >
            <Hammer />
          </Button>
        )}
        {todos.length > 0 && (
          <Button look="icon" aria-label={planLabel} title={planLabel} onClick={() => onShow('plan')}>
            <ListChecks />
          </Button>
        )}
      </aside>
    </Panel>
  )
}
