import './plan-panel.css'
import { atom, useAtom } from 'jotai'
import { ListChecks, PanelRightClose } from 'lucide-react'
import { Panel, Separator } from 'react-resizable-panels'
import { Button } from '../ui/button.tsx'
import { TodoList } from '../visualizers/todos/todo-list.tsx'
import { usePlan } from './use-plan.ts'

/** In a narrow window the transcript needs the room, so the panel starts as a strip. */
const openAtom = atom(window.innerWidth >= 1200)

/** The session's to-do list beside its transcript, for as long as it has one. */
export function PlanPanel({ session }: { session: string }) {
  const todos = usePlan(session)
  const [open, setOpen] = useAtom(openAtom)
  if (todos.length === 0) return null
  const progress = `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done`

  if (!open) {
    return (
      <Panel id="plan-strip" defaultSize={40} minSize={40} maxSize={40} disabled className="plan-strip">
        <Button
          look="icon"
          aria-label={`Show the plan, ${progress}`}
          title={`Plan: ${progress}`}
          onClick={() => setOpen(true)}
        >
          <ListChecks />
        </Button>
      </Panel>
    )
  }
  return (
    <>
      <Separator className="separator" aria-label="Resize the plan" />
      <Panel id="plan" defaultSize={300} minSize={180} maxSize="45%" groupResizeBehavior="preserve-pixel-size">
        <aside className="plan-panel" aria-label="Plan">
          <header className="row">
            <h2>Plan</h2>
            <span className="grow muted small">{progress}</span>
            <Button look="icon" aria-label="Hide the plan" onClick={() => setOpen(false)}>
              <PanelRightClose />
            </Button>
          </header>
          <div className="plan-list">
            <TodoList todos={todos} />
          </div>
        </aside>
      </Panel>
    </>
  )
}
