import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { anything, listOf, maybe, maybeFlag, maybeText } from '../lenient.ts'
import { content } from './content.ts'

/** Real events nest about ten deep. Far past that, storing one would overflow the stack. */
const MAX_DEPTH = 200

const stamp = z.object({ id: maybeText, timestamp: maybeText, source: maybeText })
const call = stamp.extend({ tool_name: maybeText, tool_call_id: maybeText })
const answer = call.extend({ action_id: maybeText })

/** An action or an observation. What else it holds depends on its kind. */
const payload = z.looseObject({ kind: maybeText })
export type Payload = z.infer<typeof payload>

const reasoning = z.object({
  reasoning_content: maybeText,
  thinking_blocks: listOf(z.object({ thinking: z.string() })),
  responses_reasoning_item: maybe(z.object({ summary: listOf(z.string()), content: listOf(z.string()) })),
})
export type Reasoning = z.infer<typeof reasoning>

const knownEvent = z.discriminatedUnion('kind', [
  stamp.extend({
    kind: z.literal('MessageEvent'),
    llm_message: reasoning.extend({ role: maybeText, content }),
    activated_skills: listOf(z.string()),
    extended_content: content,
  }),
  stamp.extend({ kind: z.literal('StreamingDeltaEvent'), content: maybeText, reasoning_content: maybeText }),
  call.extend({
    kind: z.literal('ActionEvent'),
    ...reasoning.shape,
    thought: content,
    action: maybe(payload),
    tool_call: maybe(z.object({ arguments: anything })),
  }),
  answer.extend({ kind: z.literal('ObservationEvent'), observation: payload }),
  answer.extend({ kind: z.literal('UserRejectObservation'), rejection_reason: content, rejection_source: maybeText }),
  answer.extend({ kind: z.literal('AgentErrorEvent'), error: content }),
  stamp.extend({
    kind: z.literal('ACPToolCallEvent'),
    tool_call_id: z.string(),
    title: maybeText,
    status: maybeText,
    tool_kind: maybeText,
    raw_input: anything,
    raw_output: anything,
    content: maybe(z.array(z.unknown())),
    is_error: maybeFlag,
  }),
  stamp.extend({ kind: z.literal(['ConversationErrorEvent', 'ServerErrorEvent']), code: maybeText, detail: maybeText }),
  stamp.extend({ kind: z.literal(['Condensation', 'CondensationSummaryEvent']), summary: maybeText }),
  stamp.extend({ kind: z.literal('ConversationStateUpdateEvent'), key: maybeText, value: anything }),
  stamp.extend({
    kind: z.literal('HookExecutionEvent'),
    hook_event_type: maybeText,
    hook_command: maybeText,
    success: maybeFlag,
    blocked: maybeFlag,
    reason: maybeText,
    error: maybeText,
    stderr: maybeText,
  }),
  stamp.extend({ kind: z.literal(['PauseEvent', 'InterruptEvent']) }),
  stamp.extend({
    kind: z.literal(['SystemPromptEvent', 'CondensationRequest', 'TokenEvent', 'LLMCompletionLogEvent']),
  }),
])

/** Many other programs' records have a `kind`, so one that we do not know must carry an event's stamp as well. */
const otherEvent = stamp
  .extend({ kind: z.string(), id: z.string() })
  .refine(({ timestamp, source }) => timestamp !== undefined || source !== undefined)

export type Event =
  z.infer<typeof knownEvent> | (z.infer<typeof stamp> & { kind: 'other'; nativeKind: string; data: unknown })
export type EventOf<Kind extends Event['kind']> = Event & { kind: Kind }

function fitsDepth(value: unknown, room: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return room > 0 && Object.values(value).every((inner) => fitsDepth(inner, room - 1))
}

/** `undefined` if the text is not JSON that can be stored. */
export function readJson(text: string): unknown {
  const value = parseJson(text)
  return fitsDepth(value, MAX_DEPTH) ? value : undefined
}

/** An event of an unknown kind, or of a known kind in an unknown shape, is `other`. */
export function readEvent(value: unknown): Event | undefined {
  const known = knownEvent.safeParse(value).data
  if (known) return known
  const other = otherEvent.safeParse(value).data
  return other && { ...other, kind: 'other', nativeKind: other.kind, data: value }
}
