import { z } from 'zod'
import { amount, listOf, maybe, maybeNumber, maybeText } from '../lenient.ts'
import { type Item, item } from './items.ts'

const storedChange = z.object({ type: z.string(), content: maybeText, unified_diff: maybeText, move_path: maybeText })

const storedItem = z.looseObject({
  type: z.string(),
  content: listOf(z.object({ text: maybeText, image_url: maybeText })),
  command: listOf(z.string()),
  changes: z.record(z.string(), storedChange).catch({}),
})
export type StoredItem = z.infer<typeof storedItem>

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('task_started') }),
  z.object({ type: z.literal('item_completed'), item: storedItem }),
  z.object({
    type: z.literal(['task_complete', 'turn_aborted']),
    duration_ms: maybeNumber,
    error: maybe(z.object({ message: z.string() })),
  }),
])
export type HistoryEvent = z.infer<typeof event>

const common = z.object({ ordinal: maybeNumber, timestamp: maybe(z.iso.datetime({ offset: true })) })

/** The records of a history file that belong in a transcript. */
export const historyRecord = z.discriminatedUnion('type', [
  common.extend({ type: z.literal('event_msg'), payload: event }),
  common.extend({
    type: z.literal('token_usage_record'),
    payload: z.object({
      usage: z.object({ input_tokens: amount, cached_input_tokens: amount, output_tokens: amount }),
    }),
  }),
  // These repeat the events as the model saw them. Only a plan is nowhere else.
  common.extend({
    type: z.literal('response_item'),
    payload: z.object({ name: z.literal('update_plan'), arguments: z.string() }),
  }),
])

export const planArguments = z.object({ plan: z.array(z.object({ step: z.string(), status: maybeText })) })

export const textIn = ({ content }: StoredItem): string => content.flatMap(({ text }) => text ?? []).join('\n')

const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)

/** A stored item in the shape that the live protocol gives it. */
export function liveItem(stored: StoredItem): Item | undefined {
  return item.safeParse({
    ...stored,
    type: stored.type.charAt(0).toLowerCase() + stored.type.slice(1),
    text: stored.text ?? textIn(stored),
    summary: stored.summary_text,
    content: stored.raw_content,
    command: stored.command.map(quoted).join(' '),
    aggregatedOutput: stored.aggregated_output,
    exitCode: stored.exit_code,
    receiverThreadIds: stored.receiver_thread_ids,
    revisedPrompt: stored.revised_prompt,
    savedPath: stored.saved_path,
    changes: Object.entries(stored.changes).map(([path, kind]) => ({
      path,
      kind,
      diff: kind.unified_diff ?? kind.content,
    })),
  }).data
}
