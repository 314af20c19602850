import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { amount, anything, epochSeconds, listOf, maybe, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'
import { item } from './items.ts'

const requestId = z.union([z.number(), z.string()])
export type RequestId = z.infer<typeof requestId>

const turnError = z.object({ message: z.string().catch(''), codexErrorInfo: anything })
export type TurnError = z.infer<typeof turnError>

const turn = z.object({ id: z.string(), status: maybeText, error: maybe(turnError), durationMs: maybeNumber })
export type Turn = z.infer<typeof turn>

const tokens = z.object({ totalTokens: amount, inputTokens: amount, cachedInputTokens: amount, outputTokens: amount })
const limitWindow = maybe(
  z.object({ usedPercent: z.number(), windowDurationMins: maybeNumber, resetsAt: maybe(epochSeconds) }),
)
export const inThread = z.object({ threadId: z.string() })
const inTurn = inThread.extend({ turnId: z.string() })
const inItem = inTurn.extend({ itemId: z.string() })

function on<const Method extends string, Params extends z.ZodType>(methods: Method[], params: Params) {
  return z.object({ method: z.literal(methods), params })
}

const notification = z.discriminatedUnion('method', [
  on(['turn/started', 'turn/completed'], inThread.extend({ turn })),
  on(['item/started', 'item/completed'], inTurn.extend({ item })),
  on(
    [
      'item/agentMessage/delta',
      'item/plan/delta',
      'item/reasoning/summaryTextDelta',
      'item/reasoning/textDelta',
      'item/commandExecution/outputDelta',
    ],
    inItem.extend({ delta: z.string() }),
  ),
  on(['item/reasoning/summaryPartAdded'], inItem.extend({ summaryIndex: amount })),
  on(['item/commandExecution/terminalInteraction'], inItem.extend({ stdin: z.string() })),
  on(['item/mcpToolCall/progress'], inItem.extend({ message: z.string() })),
  on(['turn/plan/updated'], inTurn.extend({ plan: listOf(z.object({ step: z.string(), status: maybeText })) })),
  on(
    ['thread/tokenUsage/updated'],
    inTurn.extend({ tokenUsage: z.object({ total: tokens, last: tokens, modelContextWindow: maybeNumber }) }),
  ),
  on(
    ['account/rateLimits/updated'],
    z.object({ rateLimits: z.object({ limitId: maybeText, primary: limitWindow, secondary: limitWindow }) }),
  ),
  on(['serverRequest/resolved'], z.object({ requestId })),
  on(['error'], inTurn.extend({ error: turnError, willRetry: maybeFlag })),
  on(['warning'], z.object({ message: z.string() })),
  on(['configWarning'], z.object({ summary: z.string(), details: maybeText })),
  on(['model/rerouted'], z.object({ fromModel: z.string(), toModel: z.string() })),
  on(['mcpServer/startupStatus/updated'], z.object({ name: maybeText, status: maybeText, error: maybeText })),
])
export type Notification = z.infer<typeof notification>
export type ParamsOf<Method extends Notification['method'], Each = Notification> = Each extends {
  method: infer Methods
  params: infer Params
}
  ? Method extends Methods
    ? Params
    : never
  : never

const envelope = z.object({
  id: maybe(requestId),
  method: maybeText,
  params: anything,
  result: anything,
  error: maybe(z.object({ message: z.string().catch('') })),
})

export interface Request {
  id: RequestId
  method: string
  params: unknown
}

export type Message =
  | ({ type: 'request' } & Request)
  | { type: 'reply'; id: RequestId; reply: Result<unknown> }
  | { type: 'notification'; notification: Notification }
  | { type: 'not-json' | 'unknown' }

/** Reads a line of either direction. Both sides number their own requests, so only `method` tells one from a reply. */
export function readMessage(line: string): Message {
  const json = parseJson(line)
  if (json === undefined) return { type: 'not-json' }
  const { id, method, params, result, error } = envelope.safeParse(json).data ?? {}
  if (id !== undefined) {
    if (method !== undefined) return { type: 'request', id, method, params }
    return { type: 'reply', id, reply: error ? fail(error.message) : ok(result) }
  }
  const known = notification.safeParse(json).data
  return known ? { type: 'notification', notification: known } : { type: 'unknown' }
}

/** The reply to `thread/start` and `thread/resume`. */
export const openedThread = z.object({
  thread: z.object({ id: z.string() }),
  model: z.string(),
  reasoningEffort: maybeText,
})
