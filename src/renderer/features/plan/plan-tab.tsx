import type { Todo } from '#core/transcript/tools.ts'
import { TodoList } from '../../visualizers/todos/todo-list.tsx'

export const progressOf = (todos: Todo[]): string =>
  `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done`

export function PlanTab({ todos }: { todos: Todo[] }) {
  if (todos.length === 0) return <p className="muted">When the agent keeps a to-do list, it is shown here.</p>
  return (
    <>
      <p className="muted small">{progressOf(todos)}</p>
      <TodoList todos={todos} />
    </>
  )
}
