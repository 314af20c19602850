import type { Item } from './item.ts'
import type { Todo } from './tools.ts'

/** The session's to-do list as of this item, if the item sets it. A subagent's list is its own. */
export function todosOf(item: Item): Todo[] | undefined {
  if (item.kind !== 'step' || item.parent || (item.state !== 'done' && item.state !== 'running')) return undefined
  if (item.observation?.kind === 'TaskTrackerObservation') return item.observation.task_list
  return item.action?.kind === 'TaskTrackerAction' && item.action.command === 'plan' ? item.action.task_list : undefined
}
