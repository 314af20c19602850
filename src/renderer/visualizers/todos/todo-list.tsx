import './todos.css'
import { Circle, CircleCheck, CircleDot, type LucideIcon } from 'lucide-react'
import type { Todo } from '#core/transcript/tools.ts'

const MARKS: Record<Todo['status'], [icon: LucideIcon, label: string]> = {
  todo: [Circle, 'To do'],
  in_progress: [CircleDot, 'In progress'],
  done: [CircleCheck, 'Done'],
}

function TodoRow({ title, notes, status }: Todo) {
  const [Icon, label] = MARKS[status]
  return (
    <li data-status={status}>
      <Icon role="img" aria-label={label} />
      <div className="grow">
        {title}
        {notes && <p className="muted small">{notes}</p>}
      </div>
    </li>
  )
}

export function TodoList({ todos }: { todos: readonly Todo[] }) {
  return (
    <ul className="todo-list" aria-label="To-dos">
      {todos.map((todo, index) => (
        <TodoRow key={index} {...todo} />
      ))}
    </ul>
  )
}
