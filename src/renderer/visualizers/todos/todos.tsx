import { defineVisualizer } from '../define.ts'
import { Failure } from '../parts/outcome.tsx'
import { TodoList } from './todo-list.tsx'

export const todos = defineVisualizer({
  id: 'todos',
  actionKinds: ['TaskTrackerAction'],
  observationKinds: ['TaskTrackerObservation'],
  Body({ action, observation }) {
    const result = observation?.observation
    const list = (result && !result.is_error ? result.task_list : action?.action.task_list) ?? []
    return (
      <>
        {list.length > 0 ? (
          <TodoList todos={list} />
        ) : (
          result && !result.is_error && <p className="muted small">The list is empty.</p>
        )}
        <Failure result={result} />
      </>
    )
  },
})
