import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import type { Action, Todo } from '#core/transcript/tools.ts'
import { listOf, maybeText } from '../lenient.ts'
import { todoStatus } from '../tool-conventions.ts'
import type { ToolUseBlock } from './messages.ts'
import type { ToolResult } from './tool-results.ts'

/** Each step carries the whole list, and no one reads a longer one. */
const TASKS = 200

const wholeList = z.object({ todos: listOf(z.object({ content: z.string(), status: maybeText })) })
const change = z.object({ taskId: maybeText, subject: maybeText, description: maybeText, status: maybeText }).catch({})
type Change = z.infer<typeof change>

function apply(tasks: Map<string, Todo>, id: string, { subject, description, status }: Change): void {
  if (status === 'deleted') {
    tasks.delete(id)
    return
  }
  const known = tasks.get(id)
  tasks.set(id, {
    // A task made before this run is known only by its number.
    title: subject ?? known?.title ?? `Task ${id}`,
    notes: description ?? known?.notes,
    status: status === undefined ? (known?.status ?? 'todo') : todoStatus(status),
  })
}

/** Turns Claude's two kinds of to-do tools, whole lists and single changes, into the whole current list. */
export function createTodos() {
  const tasks = new BoundedMap<string, Todo>(TASKS)

  function commit({ name, input }: ToolUseBlock, { details, text }: ToolResult): void {
    const asked = change.parse(input)
    const id = name === 'TaskCreate' ? (details?.task?.id ?? /#(\w+)/.exec(text)?.[1]) : asked.taskId
    if (id !== undefined) apply(tasks, id, asked)
    if (!details?.tasks) return
    const listed = new Set(details.tasks.map((task) => task.id))
    for (const known of tasks.keys()) if (!listed.has(known)) tasks.delete(known)
    for (const task of details.tasks) apply(tasks, task.id, task)
  }

  /** The list as a call would leave it or, given its result, as it did. Other tools give nothing. */
  return function todoAction(call: ToolUseBlock, result?: ToolResult): Action | undefined {
    const { name, input } = call
    if (name === 'TodoWrite') {
      const todos = wholeList.safeParse(input).data?.todos ?? []
      const task_list = todos.map((todo) => ({ title: todo.content, status: todoStatus(todo.status) }))
      return { kind: 'TaskTrackerAction', command: 'plan', task_list }
    }
    if (name !== 'TaskCreate' && name !== 'TaskUpdate' && name !== 'TaskList') return undefined

    if (result && !result.isError && result.details?.success !== false) commit(call, result)
    const list = new Map(tasks)
    if (!result && name !== 'TaskList') {
      const asked = change.parse(input)
      apply(list, asked.taskId ?? call.id, asked)
    }
    return { kind: 'TaskTrackerAction', command: name === 'TaskList' ? 'view' : 'plan', task_list: [...list.values()] }
  }
}
