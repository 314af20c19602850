import { z } from 'zod'
import { anything, maybe, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'
import { assistantMessage, resultContent, userMessage } from './messages.ts'

const common = z.object({ uuid: maybeText, timestamp: maybe(z.iso.datetime({ offset: true })), isSidechain: maybeFlag })

/** The records of a history file that belong in a transcript. The rest is context and bookkeeping. */
export const historyRecord = z.discriminatedUnion('type', [
  common.extend({
    type: z.literal('assistant'),
    message: assistantMessage.shape.message.extend({ stop_reason: maybeText }),
    isApiErrorMessage: maybeFlag,
  }),
  common.extend({
    type: z.literal('user'),
    message: userMessage.shape.message,
    sessionId: maybeText,
    /** The record that it follows, or `null` at the start. */
    parentUuid: maybe(z.string().nullable()),
    toolUseResult: anything,
    permissionDecision: maybe(z.object({ decision: maybeText })),
    /** Claude Code wrote it, for the model alone. */
    isMeta: maybeFlag,
    isCompactSummary: maybeFlag,
  }),
  common.extend({
    type: z.literal('system'),
    subtype: z.literal(['turn_duration', 'compact_boundary', 'local_command']),
    content: maybeText,
    durationMs: maybeNumber,
  }),
  common.extend({
    type: z.literal('attachment'),
    /** What was sent into a running turn. */
    attachment: z.object({ type: z.literal('queued_command'), prompt: resultContent }),
  }),
  common.extend({ type: z.literal('queue-operation'), operation: z.string(), content: maybeText, reason: maybeText }),
])
export type HistoryRecord = z.infer<typeof historyRecord>
export type RecordOf<Type> = Extract<HistoryRecord, { type: Type }>

/** The text inside the first element of that name. */
export function tagged(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`)
  const end = text.indexOf(`</${name}>`, start)
  return start < 0 || end < 0 ? undefined : text.slice(start + name.length + 2, end)
}

/** An editor's extension and Claude Code itself tell the model things in these, before the user's words. */
const LEADING_CONTEXT = /^(?:\s*<(ide_[a-z_]+|system-reminder)>.*?<\/\1>)+\s*/s

/** A block of a message without the context that it opens with. */
export const withoutContext = (text: string): string => text.replace(LEADING_CONTEXT, '')
