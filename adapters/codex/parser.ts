import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import type { Result } from '#core/result.ts'
import { addUsage, NO_USAGE } from '#core/session/session.ts'
import type { Entry, Format, Parser } from '#core/transcript/entry.ts'
import { OPEN_REQUESTS } from '../requests.ts'
import { type Outcome, turnEntry } from '../turn-ending.ts'
import { outcomeOf, refusalIn } from './errors.ts'
import { HOOK_METHOD, hookCall } from './hook-calls.ts'
import { createHookSteps } from './hook-steps.ts'
import type { ToolItem } from './items.ts'
import {
  inThread,
  type Message,
  type Notification,
  openedThread,
  type ParamsOf,
  type Request,
  type RequestId,
  readMessage,
} from './messages.ts'
import { QUESTION_METHOD, questionRequest } from './questions.ts'
import { type At, createSteps } from './steps.ts'
import { createSubagents } from './subagents.ts'
import { COMPACTED, createTexts, thoughtOf } from './texts.ts'
import { createUsageMeter } from './usage.ts'

/** These ask nothing of the user: Codex comes with its own bubblewrap, and each turn names its model. */
const ROUTINE_WARNING =
  /^(?:Codex could not find bubblewrap on PATH|Codex's Linux sandbox uses bubblewrap|This session was recorded with model)/

export const codexFormat: Format = { id: 'codex-app-server', version: 1, createParser, isPrivate }

const settingsReply = z.union(
  ['config', 'account', 'data'].map((key) => z.object({ [key]: z.object({}).or(z.array(z.unknown())) })),
)

/** Codex answers with the account, the hooks and all of its configuration, which has the keys of MCP servers. */
function isPrivate(line: string): boolean {
  const message = line.includes('"result"') ? readMessage(line) : undefined
  return message?.type === 'reply' && message.reply.ok && settingsReply.safeParse(message.reply.value).success
}

/** Codex gives some warnings twice, so the text is the key. */
function warning(ts: string, text: string | undefined): Entry[] {
  return text && !ROUTINE_WARNING.test(text) ? [{ kind: 'system', ts, key: text, level: 'warning', text }] : []
}

function createParser(): Parser {
  const texts = createTexts()
  const steps = createSteps()
  const hookSteps = createHookSteps()
  const subagents = createSubagents()
  const meter = createUsageMeter()
  /** A reply does not say what it answers. */
  const methods = new BoundedMap<RequestId, string>(OPEN_REQUESTS)
  let mainThread: string | undefined
  let spent = NO_USAGE

  /** Places what happens in a subagent's thread inside its step. */
  function within(ts: string, threadId: string, entriesAt: (at: At) => Entry[]): Entry[] {
    mainThread ??= threadId
    if (threadId === mainThread) return entriesAt({ ts })
    const { parentKey, opening } = subagents.enter(ts, threadId)
    return [...opening, ...entriesAt({ ts, parentKey })]
  }

  function result(ts: string, outcome: Outcome, durationMs?: number): Entry {
    const usage = spent
    spent = NO_USAGE
    return turnEntry({ ...outcome, usage }, ts, durationMs)
  }

  function endTurn(ts: string, { threadId, turn }: ParamsOf<'turn/completed'>): Entry[] {
    texts.settle(threadId)
    if (turn.status === 'interrupted') steps.stop(threadId)
    const unannounced = hookSteps.endUnannounced(threadId, ts)
    // After a stop, those steps are left as interrupted.
    const lingering = [...(turn.status === 'interrupted' ? [] : unannounced), ...steps.endTurn(ts, threadId)]
    mainThread ??= threadId
    if (threadId !== mainThread) return [...lingering, ...subagents.endTurn(ts, threadId, turn)]
    return [...lingering, result(ts, outcomeOf(turn), turn.durationMs)]
  }

  function toolEntries(at: At, threadId: string, tool: ToolItem, isDone: boolean): Entry[] {
    hookSteps.announced(tool.id)
    if (tool.type === 'collabAgentToolCall' && tool.tool === 'spawnAgent') return subagents.spawn(at, tool)
    // The subagent's own step shows that it is being waited for.
    if (tool.type === 'collabAgentToolCall' && tool.tool === 'wait') return []
    return isDone ? steps.end(at, tool) : steps.start(at, threadId, tool)
  }

  function itemEntries(at: At, { threadId, turnId, item }: ParamsOf<'item/started'>, isDone: boolean): Entry[] {
    if (isDone) texts.settle(threadId)
    switch (item.type) {
      case 'tool':
        return toolEntries(at, threadId, item.tool, isDone)
      case 'agentMessage':
      case 'plan':
        if (!isDone) return hookSteps.endUnannounced(threadId, at.ts)
        subagents.said(threadId, item.text)
        return texts.finish(at, 'assistant', { threadId, turnId, itemId: item.id }, item.text)
      case 'reasoning':
        if (!isDone) return hookSteps.endUnannounced(threadId, at.ts)
        return texts.finish(at, 'thinking', { threadId, turnId, itemId: item.id }, thoughtOf(item))
      case 'subAgentActivity':
        if (isDone || item.kind !== 'started') return []
        return subagents.spawnNamed(at, item.id, item.agentThreadId, item.agentPath)
      case 'contextCompaction': {
        const text = isDone ? COMPACTED : 'Compacting the conversation…'
        return [{ ...at, kind: 'system', key: item.id, text }]
      }
      case 'userMessage':
        return []
    }
  }

  function notified({ method, params }: Notification, ts: string): Entry[] {
    switch (method) {
      case 'turn/started':
        meter.startTurn(params)
        return []
      case 'turn/completed':
        return endTurn(ts, params)
      case 'item/started':
      case 'item/completed':
        // A subagent's prompt may come before the notification of its start.
        if (params.item.type === 'userMessage') return []
        return within(ts, params.threadId, (at) => itemEntries(at, params, method === 'item/completed'))
      case 'item/agentMessage/delta':
      case 'item/plan/delta':
        return within(ts, params.threadId, (at) => texts.delta(at, 'assistant', params, params.delta))
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta':
        return within(ts, params.threadId, (at) => texts.delta(at, 'thinking', params, params.delta))
      case 'item/reasoning/summaryPartAdded':
        if (params.summaryIndex === 0) return []
        return within(ts, params.threadId, (at) => texts.delta(at, 'thinking', params, '\n\n'))
      case 'item/commandExecution/outputDelta':
        return [{ kind: 'tool_progress', ts, toolUseId: params.itemId, text: params.delta, delta: true }]
      case 'item/mcpToolCall/progress':
        return [{ kind: 'tool_progress', ts, toolUseId: params.itemId, text: params.message }]
      case 'item/commandExecution/terminalInteraction':
        return within(ts, params.threadId, (at) => steps.typed(at, params.stdin))
      case 'turn/plan/updated':
        return within(ts, params.threadId, (at) => steps.plan(at, params.plan))
      case 'thread/tokenUsage/updated':
        spent = addUsage(spent, meter.read(params) ?? NO_USAGE)
        return []
      case 'error':
        // The last error comes again with the end of the turn.
        return params.willRetry ? within(ts, params.threadId, (at) => texts.retry(at, params)) : []
      case 'warning':
        return warning(ts, params.message)
      case 'configWarning':
        return warning(ts, [params.summary, params.details].filter(Boolean).join('\n'))
      case 'mcpServer/startupStatus/updated':
        return warning(ts, params.error)
      case 'model/rerouted':
        return [{ kind: 'system', ts, text: `Codex used ${params.toModel} in place of ${params.fromModel}.` }]
      case 'account/rateLimits/updated':
      case 'serverRequest/resolved':
        return []
    }
  }

  function replied(id: RequestId, reply: Result<unknown>, ts: string): Entry[] {
    const refusal = refusalIn(methods.get(id) ?? '', reply)
    methods.delete(id)
    if (refusal) return [result(ts, { outcome: 'failed', failure: refusal })]
    const opened = reply.ok ? openedThread.safeParse(reply.value).data : undefined
    if (opened && mainThread !== undefined && opened.thread.id !== mainThread) {
      mainThread = opened.thread.id
      const text = 'The conversation was cleared: Codex no longer knows what is above.'
      return [{ kind: 'system', ts, text }, result(ts, { outcome: 'completed' })]
    }
    mainThread ??= opened?.thread.id
    return opened ? [{ kind: 'init', ts, model: opened.model, sessionId: opened.thread.id }] : []
  }

  function requested({ id, method, params }: Request, ts: string): Entry[] {
    const call = method === HOOK_METHOD ? hookCall.safeParse(params).data : undefined
    if (call) {
      const threadId = call.agent_id ?? mainThread ?? call.session_id
      return within(ts, threadId, (at) => hookSteps.ask(at, threadId, id, call))
    }
    const asked = method === QUESTION_METHOD ? questionRequest.safeParse(params).data : undefined
    return asked ? within(ts, asked.threadId, (at) => steps.ask(at, id, asked)) : []
  }

  function sent(message: Message, ts: string): Entry[] {
    if (message.type === 'reply' && message.reply.ok) {
      const { id, reply } = message
      return [...hookSteps.answer(id, reply.value, ts), ...steps.answer(ts, id, reply.value)]
    }
    if (message.type !== 'request') return []
    methods.set(message.id, message.method)
    if (message.method === 'turn/interrupt') steps.stop(inThread.safeParse(message.params).data?.threadId ?? '')
    return []
  }

  return {
    parse(line, stream, ts) {
      if (stream === 'stderr') return []
      const message = readMessage(line)
      if (stream === 'stdin') return sent(message, ts)
      switch (message.type) {
        case 'notification':
          return notified(message.notification, ts)
        case 'reply':
          return replied(message.id, message.reply, ts)
        case 'request':
          return requested(message, ts)
        case 'not-json':
          return [{ kind: 'stdout', ts, text: line }]
        case 'unknown':
          return []
      }
    },
  }
}
