import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { amount, anything, epochSeconds, listOf, maybe, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'

const textBlock = z.object({ type: z.literal('text'), text: z.string() })
const imageBlock = z.object({
  type: z.literal('image'),
  source: z.object({ media_type: z.string().regex(/^image\/[\w.+-]+$/), data: z.string() }),
})

/** Content is a list of blocks, or a string that stands for one text block. */
function contentOf<Block extends z.ZodType>(block: Block) {
  return z.preprocess((text) => (typeof text === 'string' ? [{ type: 'text', text }] : text), listOf(block))
}

export const resultContent = contentOf(z.discriminatedUnion('type', [textBlock, imageBlock]))
export type ResultContent = z.infer<typeof resultContent>

const toolUseBlock = z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: anything })
export type ToolUseBlock = z.infer<typeof toolUseBlock>

const toolResultBlock = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  content: resultContent.default([]),
  is_error: maybeFlag,
})
export type ToolResultBlock = z.infer<typeof toolResultBlock>

const thinkingBlock = z.object({ type: z.literal('thinking'), thinking: z.string() })

export const tokens = z.object({
  input_tokens: amount,
  output_tokens: amount,
  cache_read_input_tokens: amount,
  cache_creation_input_tokens: amount,
})
export type Tokens = z.infer<typeof tokens>

export const assistantMessage = z.object({
  type: z.literal('assistant'),
  uuid: maybeText,
  parent_tool_use_id: maybeText,
  message: z.object({
    id: maybeText,
    model: maybeText,
    content: contentOf(z.discriminatedUnion('type', [textBlock, thinkingBlock, toolUseBlock])),
    usage: maybe(tokens),
  }),
  /** Set when the text is Claude Code's account of a failed API call. */
  error: maybeText,
  api_error: maybeText,
  local_command_source: maybeText,
})
export type AssistantMessage = z.infer<typeof assistantMessage>

/** Why a tool did not run, or did not finish. */
const resultMeta = z.object({
  id: z.string(),
  call_ended: maybeText,
  non_execution_kind: maybeText,
  refused_by: maybeText,
  input_invalid: maybeFlag,
  permission_decision: maybe(z.object({ decision: maybeText })),
})
export type ResultMeta = z.infer<typeof resultMeta>

export const userMessage = z.object({
  type: z.literal('user'),
  uuid: maybeText,
  parent_tool_use_id: maybeText,
  message: z.object({ content: contentOf(z.discriminatedUnion('type', [textBlock, imageBlock, toolResultBlock])) }),
  /** The tool's own structured result. A subagent's tools have none. */
  tool_use_result: anything,
  tool_result_meta: listOf(resultMeta),
  isReplay: maybeFlag,
})
export type UserMessage = z.infer<typeof userMessage>

const streamMessage = z.object({
  type: z.literal('stream_event'),
  parent_tool_use_id: maybeText,
  event: z.discriminatedUnion('type', [
    z.object({
      type: z.literal('content_block_delta'),
      index: amount,
      delta: z.object({ text: maybeText, thinking: maybeText }),
    }),
    z.object({ type: z.literal('message_start'), message: maybe(z.object({ id: maybeText })) }),
    z.object({ type: z.literal('message_delta'), usage: maybe(tokens) }),
    z.object({ type: z.literal('message_stop') }),
  ]),
  abandoned_blocks: maybe(z.object({ from_block_index: z.number() })),
})
export type StreamMessage = z.infer<typeof streamMessage>

const system = <Subtype extends string, Shape extends z.ZodRawShape>(subtype: Subtype, shape: Shape) =>
  z.object({ type: z.literal('system'), subtype: z.literal(subtype), ...shape })

const refusal = { content: maybeText, api_refusal_explanation: maybeText }

const systemMessage = z.discriminatedUnion('subtype', [
  system('init', {
    session_id: maybeText,
    model: maybeText,
    mcp_servers: listOf(z.object({ name: z.string(), status: maybeText })),
  }),
  system('status', { status: maybeText, compact_result: maybeText, compact_error: maybeText }),
  system('compact_boundary', { compact_metadata: maybe(z.object({ post_tokens: maybeNumber })) }),
  system('api_retry', { attempt: maybeNumber, max_retries: maybeNumber, error_status: maybeNumber }),
  system('informational', { content: z.string(), level: maybeText }),
  system('model_refusal_fallback', { original_model: maybeText, fallback_model: maybeText, ...refusal }),
  system('model_refusal_no_fallback', refusal),
  system('session_writes_lost', { error_code: maybeText, lost: listOf(z.string()) }),
  system('local_command_output', { content: z.string() }),
  system('task_started', { tool_use_id: z.string(), is_backgrounded: maybeFlag }),
  system('task_notification', {
    tool_use_id: z.string(),
    task_id: maybeText,
    status: maybeText,
    summary: maybeText,
    output_file: maybeText,
  }),
  system('background_tasks_changed', { tasks: z.array(z.unknown()) }),
])
export type SystemMessage = z.infer<typeof systemMessage>
export type SystemMessageOf<Subtype> = Extract<SystemMessage, { subtype: Subtype }>

const usageByModel = z.record(
  z.string(),
  maybe(
    z.object({
      inputTokens: amount,
      outputTokens: amount,
      cacheReadInputTokens: amount,
      cacheCreationInputTokens: amount,
      costUSD: amount,
      contextWindow: maybeNumber,
    }),
  ),
)
export type UsageByModel = z.infer<typeof usageByModel>

const resultMessage = z.object({
  type: z.literal('result'),
  subtype: maybeText,
  is_error: maybeFlag,
  result: maybeText,
  structured_output: anything,
  errors: listOf(z.string()),
  terminal_reason: maybeText,
  stop_reason: maybeText,
  startup_failure_reason: maybeText,
  api_error_status: maybeNumber,
  duration_ms: maybeNumber,
  total_cost_usd: amount,
  usage: maybe(tokens),
  modelUsage: maybe(usageByModel),
  model_usage_since_last_result: maybe(usageByModel),
})
export type ResultMessage = z.infer<typeof resultMessage>

const controlResponse = z.object({
  type: z.literal('control_response'),
  response: z.object({ subtype: maybeText, request_id: z.string(), response: anything, error: maybeText }),
})
export type ControlResponse = z.infer<typeof controlResponse>['response']

export const elicitationRequest = z.object({
  mcp_server_name: maybeText,
  message: maybeText,
  url: maybeText,
  requested_schema: anything,
})

const message = z.discriminatedUnion('type', [
  streamMessage,
  assistantMessage,
  userMessage,
  systemMessage,
  resultMessage,
  controlResponse,
  // Whatever a request holds, it gets an answer: Claude waits for one.
  z.object({
    type: z.literal('control_request'),
    request_id: z.string(),
    request: z.looseObject({ subtype: maybeText }).catch({}),
  }),
  z.object({ type: z.literal('control_cancel_request'), request_id: z.string() }),
  z.object({ type: z.literal('conversation_reset') }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({
      status: maybeText,
      resetsAt: maybe(epochSeconds),
      rateLimitType: maybeText,
      isUsingOverage: maybeFlag,
      unifiedWindows: maybe(
        z.record(z.string(), maybe(z.object({ utilization: z.number(), resetsAt: maybe(epochSeconds) }))),
      ),
    }),
  }),
])
export type Message = z.infer<typeof message> | { type: 'unknown' | 'not-json' }

export function readMessage(line: string): Message {
  const json = parseJson(line)
  if (json === undefined) return { type: 'not-json' }
  return message.safeParse(json).data ?? { type: 'unknown' }
}

/** The model of the messages that Claude Code writes itself. */
export const SYNTHETIC_MODEL = '<synthetic>'

export const COMPACTED = 'The conversation was compacted: Claude goes on from a summary of it.'

/** Claude Code tells the model of a stop in a user message. */
export function isStopMarker(text: string): boolean {
  return text.startsWith('[Request interrupted by user')
}
