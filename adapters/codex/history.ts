import { BoundedMap } from '#core/bounded-map.ts'
import { parseJson } from '#core/json.ts'
import { addUsage, NO_USAGE } from '#core/session/session.ts'
import type { Attachment, Entry, Format, Parser } from '#core/transcript/entry.ts'
import { damagedLine, readHistoryLine } from '../history-line.ts'
import { type Outcome, turnEntry } from '../turn-ending.ts'
import { outcomeOf } from './errors.ts'
import { createModelCalls } from './history-calls.ts'
import { type CopyDetector, createCopyDetectors } from './history-forks.ts'
import type { HistoryMeter } from './history-records.ts'
import {
  createHistoryMeter,
  type HistoryEvent,
  type HistoryRecord,
  historyRecord,
  liveItem,
  type ModelItem,
  planArguments,
  type StoredItem,
  textIn,
} from './history-records.ts'
import type { ToolItem } from './items.ts'
import { type At, createSteps } from './steps.ts'
import { createSubagents } from './subagents.ts'
import { COMPACTED, thoughtOf } from './texts.ts'
import { THREADS } from './usage.ts'

const FORKED = 'This conversation is a fork. What came before it is in the session that it was forked from.'
/** An editor's extension puts the open files and the selection before the user's words. */
const EDITOR_CONTEXT =
  /^\s*# (?:Context from my IDE setup|Files mentioned by the user):.*?\n## My request for Codex:\s*/s

const rolledBack = (turns: number) =>
  `The conversation was rewound by ${turns === 1 ? 'one turn' : `${turns} turns`}, which Codex no longer knows.`

export const codexHistoryFormat: Format = { id: 'codex-history', version: 4, imported: true, createParser }

type TurnEnd = HistoryEvent & { type: 'task_complete' | 'turn_aborted' }

/** The conversation itself, or with an `id` one of its subagents. */
interface Thread {
  id: string | undefined
  meter: HistoryMeter
  isCopy: CopyDetector
  /** Its own records start here. */
  firstOrdinal?: number
  lastOrdinal?: number
}

/** The open turn, and the time of its last record. The oldest releases mark neither its start nor its end. */
interface Turn {
  ts: string
  marked: boolean
  answered?: boolean
}

function createParser(): Parser {
  const steps = createSteps()
  const subagents = createSubagents()
  const calls = createModelCalls(steps, subagents)
  const newCopyDetector = createCopyDetectors()
  const threads = new BoundedMap<string | undefined, Thread>(THREADS)
  let spent = NO_USAGE
  let turn: Turn | undefined
  /** An image from a file is named in the prompt, and whole only in what the model was sent just before. */
  let sentImages: string[] = []
  /** A review's prompt is written twice: as it was typed, and as the reviewer got it. */
  let review: { prompt?: string } | undefined

  function result(ts: string, outcome: Outcome, durationMs?: number): Entry {
    const usage = spent
    spent = NO_USAGE
    turn = undefined
    review = undefined
    return turnEntry({ ...outcome, usage }, ts, durationMs)
  }

  /** Ends a turn that has no last record. If its start has one, its process was ended. */
  function closeTurn(): Entry[] {
    return turn ? [result(turn.ts, { outcome: turn.marked || !turn.answered ? 'interrupted' : 'completed' })] : []
  }

  function within({ id }: Thread, ts: string, entriesAt: (at: At) => Entry[]): Entry[] {
    if (id === undefined) {
      turn &&= { ts, marked: turn.marked }
      return entriesAt({ ts })
    }
    const { parentKey, opening } = subagents.enter(ts, id)
    return [...opening, ...entriesAt({ ts, parentKey })]
  }

  function say(thread: Thread, kind: 'assistant' | 'thinking', text: string, ts: string): Entry[] {
    if (!text.trim()) return []
    const entries = within(thread, ts, (at) => [{ ...at, kind, text }])
    if (kind === 'assistant' && thread.id !== undefined) subagents.said(thread.id, text)
    else if (kind === 'assistant' && turn) turn.answered = true
    return entries
  }

  function prompt(thread: Thread, text: string, urls: string[], ts: string): Entry[] {
    const images = (urls.length > 0 ? urls : sentImages).filter((url) => url.startsWith('data:image/'))
    sentImages = []
    // What a subagent was asked is in its step.
    if (thread.id !== undefined) return []
    if (review?.prompt === text) return []
    if (review) review.prompt = text
    const before = turn?.marked ? [] : closeTurn()
    turn = { ts, marked: turn !== undefined }
    const attachments = images.map((url): Attachment => ({ kind: 'image', url }))
    return [
      ...before,
      { kind: 'user', ts, text: text.replace(EDITOR_CONTEXT, ''), ...(attachments.length > 0 && { attachments }) },
    ]
  }

  function toolEntries(at: At, tool: ToolItem): Entry[] {
    if (tool.type !== 'collabAgentToolCall') return steps.end(at, tool)
    // A file has only the end of a call.
    if (tool.tool === 'spawnAgent')
      return [{ ...tool, status: 'inProgress' }, tool].flatMap((it) => subagents.spawn(at, it))
    return tool.tool === 'wait' ? [] : steps.end(at, tool)
  }

  function completed(thread: Thread, stored: StoredItem, ts: string): Entry[] {
    const item = liveItem(stored)
    switch (item?.type) {
      case 'userMessage':
        return prompt(
          thread,
          textIn(stored),
          stored.content.flatMap(({ image_url }) => image_url ?? []),
          ts,
        )
      case 'agentMessage':
      case 'plan':
        return say(thread, 'assistant', item.text, ts)
      case 'reasoning':
        return say(thread, 'thinking', thoughtOf(item), ts)
      case 'tool':
        return within(thread, ts, (at) => toolEntries(at, item.tool))
      case 'contextCompaction':
        return within(thread, ts, (at) => [{ ...at, kind: 'system', text: COMPACTED }])
      case 'subAgentActivity':
        if (item.kind !== 'started') return []
        return within(thread, ts, (at) => subagents.spawnNamed(at, item.id, item.agentThreadId, item.agentPath))
      case undefined:
        return []
    }
  }

  function ended({ id }: Thread, { type, error, duration_ms }: TurnEnd, ts: string): Entry[] {
    const unlessAborted = error ? 'failed' : 'completed'
    const status = type === 'turn_aborted' ? 'interrupted' : unlessAborted
    if (id === undefined) return [result(ts, outcomeOf({ status, error }), duration_ms)]
    return subagents.endTurn(ts, id, { id, status, error })
  }

  function happened(thread: Thread, event: HistoryEvent, ts: string): Entry[] {
    switch (event.type) {
      case 'task_started': {
        if (thread.id !== undefined) return []
        const before = closeTurn()
        turn = { ts, marked: true }
        return before
      }
      case 'item_completed':
        return completed(thread, event.item, ts)
      case 'task_complete':
      case 'turn_aborted':
        return ended(thread, event, ts)
      case 'user_message':
        return prompt(thread, event.message, event.images, ts)
      case 'agent_message':
        return say(thread, 'assistant', event.message, ts)
      case 'agent_reasoning':
        return say(thread, 'thinking', event.text, ts)
      case 'context_compacted':
        return within(thread, ts, (at) => [{ ...at, kind: 'system', text: COMPACTED }])
      case 'entered_review_mode':
        review = {}
        return []
      case 'exec_command_end':
        return calls.commandEnded({ ts }, event)
      case 'patch_apply_end':
        calls.patchFailed(event.call_id)
        return []
      case 'thread_rolled_back':
        return thread.id === undefined
          ? [...closeTurn(), { kind: 'system', ts, text: rolledBack(event.num_turns) }]
          : []
      case 'thread_name_updated':
      case 'token_count':
        return []
    }
  }

  function planned(thread: Thread, input: string, ts: string): Entry[] {
    const plan = planArguments.safeParse(parseJson(input)).data?.plan
    return plan ? within(thread, ts, (at) => steps.plan(at, plan)) : []
  }

  /** Where there are items, only a plan and an image are nowhere else. */
  function modelSaw(thread: Thread, item: ModelItem, hasItems: boolean, ts: string): Entry[] {
    if (item.type === 'message') {
      sentImages = item.content.map(({ image_url }) => image_url)
      return []
    }
    if ('name' in item && item.name === 'update_plan') return planned(thread, item.arguments ?? item.input ?? '', ts)
    return hasItems ? [] : within(thread, ts, (at) => calls.read(at, item))
  }

  function entriesOf(thread: Thread, record: HistoryRecord, ts: string): Entry[] {
    switch (record.type) {
      case 'session_meta':
        thread.firstOrdinal ??= record.payload.subagent_history_start_ordinal
        return record.payload.history_base && thread.id === undefined ? [{ kind: 'system', ts, text: FORKED }] : []
      case 'event_msg':
        return happened(thread, record.payload, ts)
      case 'response_item':
        return modelSaw(thread, record.payload, record.ordinal !== undefined, ts)
      case 'token_usage_record':
        return []
    }
  }

  return {
    parse(line, _stream, readAt) {
      const read = readHistoryLine(line)
      if (!read) return [damagedLine(readAt)]
      const record = historyRecord.safeParse(read.record).data
      if (!record) return []
      const id = read.subagent?.id
      const thread = threads.get(id) ?? { id, meter: createHistoryMeter(), isCopy: newCopyDetector() }
      threads.set(id, thread)
      const { ordinal } = record
      // A write that Codex tries again can leave a record twice.
      if (ordinal !== undefined && (ordinal === thread.lastOrdinal || ordinal < (thread.firstOrdinal ?? 0))) return []
      thread.lastOrdinal = ordinal
      const cost = thread.meter(record)
      const isCopy = thread.isCopy(record)
      if (cost && !isCopy) spent = addUsage(spent, cost)
      // A standalone fork shows the records that it copied. A subagent does not, since its parent shows them.
      if (isCopy && id !== undefined) return []
      return entriesOf(thread, record, record.timestamp ?? readAt)
    },
    flush: (ts) => [...calls.flush(ts), ...closeTurn()],
  }
}
