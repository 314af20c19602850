import type { Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import type { Driver, DriverContext, DriverEvent, RunOptions } from '../definition.ts'
import { createActivity } from './activity.ts'
import { outcomeOf, refusalIn, UNCHECKED } from './errors.ts'
import { type Conversation, createHandshake } from './handshake.ts'
import { inputOf } from './input.ts'
import type { ToolItem } from './items.ts'
import { turnSettings } from './launch.ts'
import { createLimits } from './limits.ts'
import { createLink } from './link.ts'
import { type Notification, type ParamsOf, readMessage } from './messages.ts'
import { createPermissions } from './permissions.ts'
import { stopTask } from './stop-task.ts'
import { createUsageMeter } from './usage.ts'
import type { UserConfig } from './user-config.ts'

/** Most lines are deltas, which decide nothing and so are not even parsed. */
const DELTA = /^\{"method":"item\/[\w/]+[dD]elta"/

export function createDriver(context: DriverContext, options: RunOptions): Driver {
  let { mode, model } = options
  let chosenEffort: string | undefined
  let mainThread: string | undefined
  /** `sent` lasts from a prompt until Codex begins on it. */
  let turn: 'none' | 'sent' | 'running' = 'none'
  /** From an interrupt until the next prompt. A turn can be stopped only once it has begun. */
  let stopping = false
  let isIdentified = false
  let user: UserConfig | undefined

  const isMain = (threadId: string) => threadId === mainThread
  const link = createLink(context.write)
  const open = createHandshake(link, emit, options)
  const activity = createActivity(emit, isMain)
  const permissions = createPermissions(context, link, activity, {
    mode: () => mode,
    mainThread: () => mainThread,
    user: () => user,
  })
  const failedServers = new Set<string>()
  const meter = createUsageMeter()
  const limits = createLimits(emit)
  let opening: Promise<Result<Conversation, Failure>> | undefined = connect()

  function emit(event: DriverEvent): void {
    if (!link.isClosed()) context.emit(event)
  }

  function refuse(failure: Failure): void {
    turn = 'none'
    emit({ type: 'failed', failure })
  }

  async function connect(): Promise<Result<Conversation, Failure>> {
    const opened = await open()
    if (opened.ok) {
      mainThread = opened.value.threadId
      user = opened.value.user
    } else {
      opening = undefined
      refuse(opened.error)
    }
    return opened
  }

  async function clear(): Promise<void> {
    const opened = await open(true)
    if (!opened.ok) return refuse(opened.error)
    opening = Promise.resolve(opened)
    mainThread = opened.value.threadId
    user = opened.value.user
    isIdentified = false
    turn = 'none'
    emit({ type: 'cleared' })
    emit({ type: 'turn-ended', outcome: 'completed' })
  }

  async function send(text: string, images?: string[]): Promise<void> {
    opening ??= connect()
    const opened = await opening
    if (!opened.ok) return
    if (text.trim() === '/clear') return clear()
    const { threadId, defaultModel } = opened.value
    const { outputSchema } = options
    const effort = chosenEffort ?? opened.value.effort
    const settings = turnSettings({ ...opened.value, mode, model: model ?? defaultModel, effort, outputSchema })
    const [method, params] =
      text.trim() === '/compact'
        ? ['thread/compact/start', { threadId }]
        : ['turn/start', { threadId, input: inputOf(text, images), ...settings }]
    const refusal = refusalIn(method, await link.request(method, params))
    if (refusal) refuse(refusal)
  }

  function stopTurn(threadId: string, turnId: string): void {
    void link.request('turn/interrupt', { threadId, turnId })
  }

  function startTurn({ threadId, turn: { id } }: ParamsOf<'turn/started'>): void {
    activity.startTurn(threadId, id)
    if (stopping) stopTurn(threadId, id)
    if (!isMain(threadId)) return
    limits.beginTurn()
    const unprompted = turn === 'none'
    turn = 'running'
    if (unprompted) emit({ type: 'turn-started' })
  }

  function endTurn({ threadId, turn: { id, status, error } }: ParamsOf<'turn/completed'>): void {
    const end = outcomeOf({ status, error })
    const wasStopped = end.outcome === 'interrupted'
    // An interrupt leaves the turn's commands running.
    if (wasStopped) void link.request('thread/backgroundTerminals/clean', { threadId })
    activity.endTurn(threadId, wasStopped)
    if (!isMain(threadId) || turn === 'none') return
    turn = 'none'
    emit({ type: 'reached', nativeId: threadId, at: id })
    limits.explain(error)
    if (end.outcome === 'failed') emit({ type: 'failed', failure: end.failure })
    else emit({ type: 'turn-ended', outcome: end.outcome })
  }

  /** The hook is all that stands before a command, so a Codex that has stopped running it must not go on. */
  function stopIfUnchecked(tool: ToolItem): void {
    const hasStarted = tool.type === 'commandExecution' && tool.source === 'unifiedExecStartup'
    if (!hasStarted || permissions.wasAllowed(tool.id)) return
    emit({ type: 'notice', level: 'error', text: UNCHECKED.message })
    emit({ type: 'failed', failure: UNCHECKED, fatal: true })
  }

  function endItem({ threadId, item }: ParamsOf<'item/completed'>): void {
    if (item.type === 'tool') activity.endStep(item.tool.id)
    if (item.type === 'subAgentActivity') activity.nameSubagent(item.agentThreadId, item.agentPath)
    if (item.type === 'tool' && item.tool.type === 'collabAgentToolCall' && item.tool.prompt) {
      for (const receiver of item.tool.receiverThreadIds) activity.nameSubagent(receiver, item.tool.prompt)
    }
    if (!isMain(threadId)) return
    // A thread has an id from the start, but is on disk only once it holds a prompt.
    if (item.type === 'userMessage' && !isIdentified) {
      isIdentified = true
      emit({ type: 'identified', nativeId: threadId })
    }
    if ((item.type === 'agentMessage' || item.type === 'plan') && item.text.trim()) {
      emit({ type: 'said', text: item.text })
    }
  }

  function count(report: ParamsOf<'thread/tokenUsage/updated'>): void {
    const usage = meter.read(report)
    if (usage) emit({ type: 'usage', usage })
    const { last, modelContextWindow: size } = report.tokenUsage
    if (isMain(report.threadId) && size) emit({ type: 'context', used: last.totalTokens, size })
  }

  function followServer({ name, status }: ParamsOf<'mcpServer/startupStatus/updated'>): void {
    if (name === undefined) return
    if (status === 'failed') failedServers.add(name)
    else if (!failedServers.delete(name)) return
    emit({ type: 'live', facts: { failedServers: [...failedServers] } })
  }

  function onNotification({ method, params }: Notification): void {
    switch (method) {
      case 'turn/started':
        meter.startTurn(params)
        startTurn(params)
        break
      case 'turn/completed':
        endTurn(params)
        break
      case 'item/started':
        if (params.item.type !== 'tool') break
        stopIfUnchecked(params.item.tool)
        activity.startStep(params.threadId, params.item.tool)
        break
      case 'item/completed':
        endItem(params)
        break
      case 'thread/tokenUsage/updated':
        count(params)
        break
      case 'mcpServer/startupStatus/updated':
        followServer(params)
        break
      case 'account/rateLimits/updated':
        limits.report(params.rateLimits)
        break
      case 'serverRequest/resolved':
        permissions.withdraw(params.requestId)
        break
    }
  }

  return {
    receive(line) {
      if (link.isClosed() || DELTA.test(line)) return
      const message = readMessage(line)
      if (message.type === 'notification') onNotification(message.notification)
      else if (message.type === 'request') void permissions.serve(message)
      else if (message.type === 'reply') link.settle(message.id, message.reply)
    },

    answerHook: permissions.answerHook,

    prompt(text, images) {
      if (turn === 'none') turn = 'sent'
      stopping = false
      void send(text, images)
    },

    steer(text, images) {
      const expectedTurnId = mainThread && activity.turns.get(mainThread)
      if (!expectedTurnId) return undefined
      return link.request('turn/steer', { threadId: mainThread, expectedTurnId, input: inputOf(text, images) })
    },

    stopTask: (id) => stopTask(link, activity, id),

    setEffort(next) {
      chosenEffort = next
    },

    /** It stops subagents too. */
    interrupt() {
      stopping = true
      permissions.withdrawHooks()
      for (const [threadId, turnId] of activity.turns) stopTurn(threadId, turnId)
    },

    setMode(next) {
      mode = next
    },

    setModel(next) {
      model = next
    },

    dispose() {
      link.close()
      permissions.dispose()
    },
  }
}
