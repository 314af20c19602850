import { z } from 'zod'
import type { Usage } from '#core/transcript/item.ts'
import { amount, anything, listOf, maybe, maybeNumber, maybeText } from '../lenient.ts'
import { type Item, item } from './items.ts'

const storedChange = z.object({ type: z.string(), content: maybeText, unified_diff: maybeText, move_path: maybeText })

const storedItem = z.looseObject({
  type: z.string(),
  content: listOf(z.object({ text: maybeText, image_url: maybeText })),
  command: listOf(z.string()),
  changes: z.record(z.string(), storedChange).catch({}),
})
export type StoredItem = z.infer<typeof storedItem>

const tokens = z.object({ input_tokens: amount, cached_input_tokens: amount, output_tokens: amount })
const NO_TOKENS = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 }

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('task_started'), turn_id: maybeText }),
  z.object({ type: z.literal('item_completed'), item: storedItem }),
  z.object({
    type: z.literal(['task_complete', 'turn_aborted']),
    duration_ms: maybeNumber,
    error: maybe(z.object({ message: z.string() })),
  }),
  // The rest are how older releases wrote their items.
  z.object({
    type: z.literal('token_count'),
    info: z.object({ total_token_usage: tokens, last_token_usage: maybe(tokens) }),
  }),
  z.object({ type: z.literal(['user_message', 'agent_message']), message: z.string(), images: listOf(z.string()) }),
  z.object({ type: z.literal('agent_reasoning'), text: z.string() }),
  z.object({ type: z.literal(['context_compacted', 'entered_review_mode']) }),
  z.object({
    type: z.literal('exec_command_end'),
    call_id: z.string(),
    exit_code: maybeNumber,
    aggregated_output: maybeText,
  }),
  z.object({ type: z.literal('patch_apply_end'), call_id: z.string(), success: z.literal(false) }),
  z.object({ type: z.literal('thread_rolled_back'), num_turns: z.number() }),
  z.object({ type: z.literal('thread_name_updated'), thread_name: z.string() }),
])
export type HistoryEvent = z.infer<typeof event>

/** These repeat the events as the model saw them. */
const modelItem = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message'),
    role: z.literal('user'),
    content: listOf(z.object({ image_url: z.string() })),
  }),
  z.object({
    type: z.literal(['function_call', 'custom_tool_call']),
    call_id: z.string(),
    name: z.string(),
    arguments: maybeText,
    input: maybeText,
  }),
  z.object({
    type: z.literal(['function_call_output', 'custom_tool_call_output']),
    call_id: z.string(),
    output: anything,
  }),
  z.object({ type: z.literal('local_shell_call'), call_id: z.string(), action: anything }),
  z.object({ type: z.literal('web_search_call'), action: maybe(z.object({ query: maybeText, url: maybeText })) }),
])
export type ModelItem = z.infer<typeof modelItem>

/** The thread that an older release's call has started. */
export function spawnedBy(item: ModelItem): string | undefined {
  if (item.type !== 'function_call_output' || typeof item.output !== 'string') return undefined
  return /^\{\s*"agent_id":\s*"([^"]+)"/.exec(item.output)?.[1]
}

/** Older releases do not number their records. */
const common = z.object({ ordinal: maybeNumber, timestamp: maybe(z.iso.datetime({ offset: true })) })

/** The records of a history file that bear on a transcript. */
export const historyRecord = z.discriminatedUnion('type', [
  common.extend({
    type: z.literal('session_meta'),
    payload: z.object({
      id: maybeText,
      cwd: maybeText,
      parent_thread_id: maybeText,
      forked_from_id: maybeText,
      source: maybe(z.object({ subagent: anything })),
      /** A subagent's file may open with a copy of its parent's records, which ends here. */
      subagent_history_start_ordinal: maybeNumber,
      /** A fork that leaves what came before it in its original's file. */
      history_base: maybe(z.object({ thread_id: z.string() })),
    }),
  }),
  common.extend({ type: z.literal('event_msg'), payload: event }),
  common.extend({ type: z.literal('token_usage_record'), payload: z.object({ usage: tokens }) }),
  common.extend({ type: z.literal('response_item'), payload: modelItem }),
])
export type HistoryRecord = z.infer<typeof historyRecord>

function usageSince(before: typeof NO_TOKENS, after: typeof NO_TOKENS): Usage {
  const grown = (field: keyof typeof NO_TOKENS) => Math.max(0, after[field] - before[field])
  const cachedTokens = grown('cached_input_tokens')
  const inputTokens = Math.max(0, grown('input_tokens') - cachedTokens)
  return { inputTokens, cachedTokens, outputTokens: grown('output_tokens'), costUsd: 0 }
}

/** Takes a conversation's records in order, and returns the usage that each adds. */
export type HistoryMeter = (record: HistoryRecord) => Usage | undefined

/** Gives what each of one file's records adds to its usage. Older releases write only running totals. */
export function createHistoryMeter(): HistoryMeter {
  let totals = NO_TOKENS
  let itemised = false
  let isFork = false

  return (record) => {
    if (record.type === 'session_meta') isFork ||= record.payload.forked_from_id !== undefined
    if (record.type === 'token_usage_record') {
      itemised = true
      return usageSince(NO_TOKENS, record.payload.usage)
    }
    if (itemised || record.type !== 'event_msg' || record.payload.type !== 'token_count') return undefined
    // A numbered file's totals may include those of the conversation that it goes on from.
    if (record.ordinal !== undefined) return undefined
    const before = totals
    const { total_token_usage, last_token_usage } = record.payload.info
    totals = total_token_usage
    if (totals.input_tokens === before.input_tokens) return usageSince(before, totals)
    // A fork's totals go on from its original's or start again, as the release has it.
    if (isFork && last_token_usage) return usageSince(NO_TOKENS, last_token_usage)
    return usageSince(isFork && totals.input_tokens < before.input_tokens ? NO_TOKENS : before, totals)
  }
}

export const planArguments = z.object({ plan: z.array(z.object({ step: z.string(), status: maybeText })) })

export const textIn = ({ content }: StoredItem): string => content.flatMap(({ text }) => text ?? []).join('\n')

const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)
export const commandLine = (words: string[]): string => words.map(quoted).join(' ')

const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())

/** A stored item in the shape that the live protocol gives it. */
export function liveItem(stored: StoredItem): Item | undefined {
  return item.safeParse({
    ...stored,
    type: stored.type.charAt(0).toLowerCase() + stored.type.slice(1),
    text: stored.text ?? textIn(stored),
    summary: stored.summary_text,
    content: stored.raw_content,
    command: commandLine(stored.command),
    aggregatedOutput: stored.aggregated_output,
    exitCode: stored.exit_code,
    tool: stored.type === 'CollabAgentToolCall' ? camelCase(String(stored.tool)) : stored.tool,
    receiverThreadIds: stored.receiver_thread_ids,
    agentThreadId: stored.agent_thread_id,
    agentPath: stored.agent_path,
    revisedPrompt: stored.revised_prompt,
    savedPath: stored.saved_path,
    changes: Object.entries(stored.changes).map(([path, kind]) => ({
      path,
      kind,
      diff: kind.unified_diff ?? kind.content,
    })),
  }).data
}
