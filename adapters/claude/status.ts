import { z } from 'zod'
import type { BackgroundTask } from '#core/session/live.ts'
import type { DriverEvent } from '../definition.ts'
import { listOf, maybeText } from '../lenient.ts'
import type { Message } from './messages.ts'

const handshake = z.object({
  commands: listOf(z.object({ name: z.string(), description: maybeText })),
  models: listOf(
    z.object({
      value: z.string(),
      displayName: maybeText,
      description: maybeText,
      supportedEffortLevels: listOf(z.string()),
    }),
  ),
})

const tasks = listOf(z.object({ task_id: z.string(), task_type: maybeText, description: maybeText }))

/** What the reply to `initialize` offers to choose from. */
export function offersIn(reply: unknown): DriverEvent[] {
  const offers = handshake.safeParse(reply).data
  const models = (offers?.models ?? [])
    .filter(({ value }) => value !== 'default')
    .map(({ value, displayName, description, supportedEffortLevels: efforts }) => ({
      id: value,
      name: displayName ?? value,
      description,
      ...(efforts.length > 0 && { efforts }),
    }))
  // Claude's internal commands start with underscores.
  const commands = offers?.commands.filter(({ name }) => !name.startsWith('_')) ?? []
  const listed: DriverEvent = { type: 'models', models }
  return commands.length > 0 ? [listed, { type: 'commands', commands }] : [listed]
}

/** Returns the function that reports what a message says of the model, background work, MCP servers and usage limits. */
export function createStatus(emit: (event: DriverEvent) => void) {
  let anyFailed = false
  let model: string | undefined

  return (message: Message): void => {
    if (message.type === 'rate_limit_event') {
      const { status, resetsAt, isUsingOverage } = message.rate_limit_info
      const reached = status === 'rejected' && !isUsingOverage
      emit({ type: 'live', facts: { limitResetsAt: reached && resetsAt ? resetsAt * 1000 : undefined } })
    } else if (message.type === 'system' && message.subtype === 'init') {
      if (message.model && message.model !== model) emit({ type: 'model-in-use', model: message.model })
      model = message.model
      const failedServers = message.mcp_servers.filter(({ status }) => status === 'failed').map(({ name }) => name)
      if (anyFailed || failedServers.length > 0) emit({ type: 'live', facts: { failedServers } })
      anyFailed = failedServers.length > 0
    } else if (message.type === 'system' && message.subtype === 'background_tasks_changed') {
      const running = tasks.parse(message.tasks).map(
        ({ task_id, task_type, description }): BackgroundTask => ({
          id: task_id,
          kind: task_type?.endsWith('_agent') ? 'subagent' : 'command',
          title: description ?? task_id,
        }),
      )
      emit({ type: 'live', facts: { tasks: running } })
    }
  }
}
