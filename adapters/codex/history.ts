import { parseJson } from '#core/json.ts'
import { addUsage, NO_USAGE } from '#core/session/session.ts'
import type { Attachment, Entry, Format, Parser } from '#core/transcript/entry.ts'
import { failureOf } from './errors.ts'
import {
  type HistoryEvent,
  historyRecord,
  liveItem,
  planArguments,
  type StoredItem,
  textIn,
} from './history-records.ts'
import { createSteps } from './steps.ts'

export const codexHistoryFormat: Format = { id: 'codex-history', version: 1, imported: true, createParser }

function prompt(stored: StoredItem, ts: string): Entry {
  const images = stored.content.flatMap(({ image_url: url }): Attachment[] =>
    url?.startsWith('data:image/') ? [{ kind: 'image', url }] : [],
  )
  return { kind: 'user', ts, text: textIn(stored), ...(images.length > 0 && { attachments: images }) }
}

function createParser(): Parser {
  const steps = createSteps()
  let spent = NO_USAGE
  /** When the open turn was last heard of, while there is one. */
  let heard: string | undefined
  let lastOrdinal: number | undefined

  function result(ts: string, ending: { interrupted: boolean; error?: string; durationMs?: number }): Entry {
    const { error, ...rest } = ending
    const usage = spent
    const errors = error === undefined ? [] : [failureOf({ message: error }).message]
    spent = NO_USAGE
    heard = undefined
    return { kind: 'result', ts, ...usage, ...rest, text: '', subtype: '', isError: errors.length > 0, errors }
  }

  /** A turn whose process was ended has no last record. */
  const cutShort = (): Entry[] => (heard === undefined ? [] : [result(heard, { interrupted: true })])

  function completed(stored: StoredItem, ts: string): Entry[] {
    const item = liveItem(stored)
    const say = (kind: 'assistant' | 'thinking', text: string): Entry[] => (text.trim() ? [{ kind, ts, text }] : [])
    switch (item?.type) {
      case 'userMessage':
        return [prompt(stored, ts)]
      case 'agentMessage':
      case 'plan':
        return say('assistant', item.text)
      case 'reasoning':
        return say('thinking', (item.summary.length > 0 ? item.summary : item.content).join('\n\n'))
      case 'tool':
        return steps.end({ ts }, item.tool)
      case 'contextCompaction':
        return [{ kind: 'system', ts, text: 'The conversation was compacted: Codex goes on from a summary of it.' }]
      case 'subAgentActivity':
      case undefined:
        return []
    }
  }

  function happened(event: HistoryEvent, ts: string): Entry[] {
    switch (event.type) {
      case 'task_started': {
        const before = cutShort()
        heard = ts
        return before
      }
      case 'item_completed':
        heard &&= ts
        return completed(event.item, ts)
      case 'task_complete':
      case 'turn_aborted': {
        const interrupted = event.type === 'turn_aborted'
        return [result(ts, { interrupted, error: event.error?.message, durationMs: event.duration_ms })]
      }
    }
  }

  function planned(input: string, ts: string): Entry[] {
    const plan = planArguments.safeParse(parseJson(input.trimStart())).data?.plan.map(({ step, status }) => ({
      step,
      status: status === 'in_progress' ? 'inProgress' : status,
    }))
    return plan ? steps.plan({ ts }, { threadId: '', turnId: '', plan }) : []
  }

  return {
    parse(line, _stream, readAt) {
      const json = parseJson(line.trimStart())
      if (json === undefined) {
        const text = 'A line of the history is damaged. The Raw tab has it.'
        return [{ kind: 'system', ts: readAt, level: 'warning', text }]
      }
      const record = historyRecord.safeParse(json).data
      // A write that Codex tries again can leave a record twice.
      if (!record || (record.ordinal !== undefined && record.ordinal === lastOrdinal)) return []
      lastOrdinal = record.ordinal
      const ts = record.timestamp ?? readAt
      switch (record.type) {
        case 'event_msg':
          return happened(record.payload, ts)
        case 'response_item':
          return planned(record.payload.arguments, ts)
        case 'token_usage_record': {
          const { input_tokens, cached_input_tokens: cachedTokens, output_tokens: outputTokens } = record.payload.usage
          const inputTokens = Math.max(0, input_tokens - cachedTokens)
          spent = addUsage(spent, { inputTokens, cachedTokens, outputTokens, costUsd: 0 })
          return []
        }
      }
    },
    flush: cutShort,
  }
}
