import { z } from 'zod'
import type { LimitWindow } from '#core/accounts/limits.ts'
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

type LimitInfo = Extract<Message, { type: 'rate_limit_event' }>['rate_limit_info']

const inMilliseconds = (seconds: number | undefined) => (seconds ? seconds * 1000 : undefined)

function windowsIn({ status, rateLimitType, resetsAt, unifiedWindows = {} }: LimitInfo): LimitWindow[] {
  const windows = new Map<string, LimitWindow>()
  for (const [window, reported] of Object.entries(unifiedWindows)) {
    if (!reported) continue
    const usedPercent = Math.round(reported.utilization * 1000) / 10
    windows.set(window, { window, usedPercent, resetsAt: inMilliseconds(reported.resetsAt) })
  }
  // A refusal may come with no figure, or with the one from before it.
  if (status === 'rejected' && rateLimitType)
    windows.set(rateLimitType, { window: rateLimitType, usedPercent: 100, resetsAt: inMilliseconds(resetsAt) })
  return [...windows.values()]
}

/** Returns the function that reports what a message says of the model, background work, MCP servers and usage limits. */
export function createStatus(emit: (event: DriverEvent) => void) {
  let anyFailed = false
  let model: string | undefined

  return (message: Message): void => {
    if (message.type === 'rate_limit_event') {
      const { status, resetsAt, isUsingOverage } = message.rate_limit_info
      const reached = status === 'rejected' && !isUsingOverage
      emit({ type: 'live', facts: { limitResetsAt: reached ? inMilliseconds(resetsAt) : undefined } })
      const windows = windowsIn(message.rate_limit_info)
      if (windows.length > 0) emit({ type: 'limits', windows })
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
