import { BoundedMap } from '#core/bounded-map.ts'
import { addUsage, NO_USAGE } from '#core/session/session.ts'
import { oneLine } from '#core/text.ts'
import type { Attachment, Entry, Format, Parser } from '#core/transcript/entry.ts'
import type { Usage } from '#core/transcript/item.ts'
import { damagedLine, readHistoryLine, type SubagentLink } from '../history-line.ts'
import { type Outcome, turnEntry } from '../turn-ending.ts'
import { createMessageQueue } from './history-queue.ts'
import { type HistoryRecord, historyRecord, type RecordOf, tagged, withoutContext } from './history-records.ts'
import { createSubagentPlaces } from './history-subagents.ts'
import { COMPACTED, isStopMarker, type ResultContent, SYNTHETIC_MODEL } from './messages.ts'
import { readToolResult } from './tool-results.ts'
import { createToolSteps } from './tool-steps.ts'
import { usageOfTokens } from './usage.ts'

/** A compaction writes some of the latest records again. Far fewer than this lie between the two copies. */
const REMEMBERED_RECORDS = 100_000

/** A rewind reaches back fewer prompts than this. */
const REMEMBERED_PROMPTS = 10_000
/** Enough of a prompt to find it above. */
const QUOTED_CHARS = 60

/** Claude Code files its own doings as the user's messages, each opening with one of these elements. */
const OWN_ELEMENT = /^<(command-(?:name|message)|local-command-\w+|bash-(?:input|stdout|stderr)|task-notification)>/
/** Leaving is no part of the conversation, and a compaction has a notice of its own. */
const QUIET_COMMAND = /^\/(?:exit|quit|compact)$/

export const claudeHistoryFormat: Format = { id: 'claude-history', version: 3, imported: true, createParser }

/** The file does not say where a turn ends, so this is how it would end if nothing more of it came. */
interface Turn {
  ts: string
  answered: boolean
  error?: string
}

function outcomeOf({ answered, error }: Turn): Outcome {
  if (error !== undefined) return { outcome: 'failed', failure: { message: error } }
  return { outcome: answered ? 'completed' : 'interrupted' }
}

const textIn = (content: RecordOf<'user' | 'assistant'>['message']['content']) =>
  content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')

function createParser(): Parser {
  const steps = createToolSteps()
  const subagents = createSubagentPlaces(steps.isInBackground)
  const seen = new BoundedMap<string, true>(REMEMBERED_RECORDS)
  /** Each block of a message is a record that repeats its usage. */
  const usages = new Map<string | undefined, Usage>()
  const queue = createMessageQueue()
  /** The start of each prompt, by the record that it follows. */
  const prompts = new BoundedMap<string, string>(REMEMBERED_PROMPTS)
  let turn: Turn | undefined
  let quiet = false

  function endTurn(durationMs?: number): Entry[] {
    if (!turn) return []
    const usage = [...usages.values()].reduce(addUsage, NO_USAGE)
    const entry = turnEntry({ ...outcomeOf(turn), usage }, turn.ts, durationMs)
    turn = undefined
    usages.clear()
    subagents.endTurn()
    return [entry]
  }

  function blocksOf({ message }: RecordOf<'assistant'>, parentKey: string | undefined, ts: string): Entry[] {
    if (message.usage) usages.set(message.id, usageOfTokens(message.usage))
    steps.expectNoKnowledge(parentKey)
    return message.content.flatMap((block): Entry[] => {
      if (block.type === 'tool_use') {
        subagents.called(block)
        return steps.call(block, parentKey, ts)
      }
      const text = block.type === 'text' ? block.text : block.thinking
      return text.trim() ? [{ kind: block.type === 'text' ? 'assistant' : 'thinking', ts, parentKey, text }] : []
    })
  }

  function assistant(record: RecordOf<'assistant'>, ts: string): Entry[] {
    const { message, isApiErrorMessage } = record
    queue.settle()
    if (isApiErrorMessage) turn = { ts, answered: false, error: textIn(message.content) }
    if (isApiErrorMessage || message.model === SYNTHETIC_MODEL) return []
    turn = { ts, answered: message.stop_reason !== 'tool_use' && message.content.at(-1)?.type === 'text' }
    return blocksOf(record, undefined, ts)
  }

  function taskEnded(text: string, ts: string): Entry[] {
    const [task_id, status, title, result] = ['task-id', 'status', 'summary', 'result'].map((name) =>
      tagged(text, name),
    )
    const tool_use_id = tagged(text, 'tool-use-id') ?? steps.callOfTask(task_id ?? '')
    if (tool_use_id !== undefined) {
      const ending = { tool_use_id, task_id, status, summary: result ?? title }
      return steps.taskEnded({ type: 'system', subtype: 'task_notification', ...ending }, ts)
    }
    // No step here started it.
    const report = [title, result].filter(Boolean).join('\n\n')
    return report ? [{ kind: 'system', ts, level: status === 'failed' ? 'warning' : 'info', text: report }] : []
  }

  /** A slash command, a `!` command, the output of either, or the end of a background task. */
  function ownDoing(element: string, text: string, ts: string): Entry[] {
    const inside = (name: string) => tagged(text, name)
    if (element === 'task-notification') return taskEnded(text, ts)
    if (element === 'bash-input' || element.startsWith('command-')) {
      const command = inside('command-name') ?? `!${inside('bash-input') ?? ''}`
      quiet = QUIET_COMMAND.test(command)
      const typed = `${command} ${inside('command-args') ?? ''}`.trim()
      return quiet ? [] : [...endTurn(), { kind: 'user', ts, text: typed }]
    }
    const streams = ['local-command-stdout', 'local-command-stderr', 'bash-stdout', 'bash-stderr']
    const output = streams.flatMap((name) => inside(name) || []).join('\n')
    return quiet || !output.trim() ? [] : [{ kind: 'stdout', ts, text: output }]
  }

  function said(content: ResultContent, ts: string, { midTurn, key }: { midTurn: boolean; key?: string }): Entry[] {
    const text = content.flatMap((block) => (block.type === 'text' && withoutContext(block.text)) || []).join('\n')
    const element = OWN_ELEMENT.exec(text)?.[1]
    if (element) return ownDoing(element, text, ts)
    if (isStopMarker(text)) {
      turn &&= { ts, answered: false }
      return endTurn()
    }
    const images = content.flatMap((block): Attachment[] =>
      block.type === 'image'
        ? [{ kind: 'image', url: `data:${block.source.media_type};base64,${block.source.data}` }]
        : [],
    )
    if (!text.trim() && images.length === 0) return []
    const before = midTurn ? [] : endTurn()
    turn = { ts, answered: false }
    return [...before, { kind: 'user', ts, key, text, ...(images.length > 0 && { attachments: images }) }]
  }

  /** A message that has a record of its own, and that the queue may have shown already. */
  function recorded(content: ResultContent, ts: string, midTurn: boolean): Entry[] {
    if (content.length === 0) return []
    const text = textIn(content)
    const key = queue.claim(text)
    if (key === undefined) return said(content, ts, { midTurn })
    return OWN_ELEMENT.test(text) ? [] : said(content, ts, { midTurn: true, key })
  }

  function queued(record: RecordOf<'queue-operation'>, ts: string): Entry[] {
    const delivery = queue.follow(record)
    return delivery ? said([{ type: 'text', text: delivery.text }], ts, { midTurn: true, key: delivery.key }) : []
  }

  /** A prompt that follows the same record as an earlier one has taken its place. */
  function withRewind(entries: Entry[], { sessionId, parentUuid }: RecordOf<'user'>): Entry[] {
    const prompt = entries.at(-1)
    if (prompt?.kind !== 'user' || parentUuid === undefined) return entries
    const replaced = prompts.get(`${sessionId} ${parentUuid}`)
    prompts.set(`${sessionId} ${parentUuid}`, oneLine(prompt.text, QUOTED_CHARS))
    if (replaced === undefined) return entries
    const text = `The conversation was rewound to before “${replaced}”. Claude no longer knows what came after that.`
    return entries.toSpliced(-1, 0, { kind: 'system', ts: prompt.ts, text })
  }

  function resultsOf(record: RecordOf<'user'>, parentKey: string | undefined, ts: string): Entry[] {
    return record.message.content.flatMap((block) => {
      if (block.type === 'text' && record.isMeta) return steps.knowledge(block.text, parentKey, ts)
      if (block.type !== 'tool_result') return []
      const meta = { id: block.tool_use_id, permission_decision: record.permissionDecision }
      subagents.answered(block.tool_use_id)
      return steps.result(block.tool_use_id, readToolResult(block, record.toolUseResult, meta), parentKey, ts)
    })
  }

  function user(record: RecordOf<'user'>, ts: string): Entry[] {
    const { content } = record.message
    if (record.isCompactSummary) return []
    const results = resultsOf(record, undefined, ts)
    const rest = record.isMeta ? [] : content.filter((block) => block.type !== 'tool_result')
    const midTurn = rest.length < content.length
    const entries = recorded(rest, ts, midTurn)
    return [...results, ...(midTurn ? entries : withRewind(entries, record))]
  }

  /** What a subagent was asked is in its step already. */
  function ofSubagent(record: HistoryRecord, link: SubagentLink | undefined, ts: string): Entry[] {
    if (record.type !== 'user' && record.type !== 'assistant') return []
    const { parentKey, opening } = subagents.enter(
      link,
      record.type === 'user' ? textIn(record.message.content) : '',
      ts,
    )
    return [
      ...opening,
      ...(record.type === 'user' ? resultsOf(record, parentKey, ts) : blocksOf(record, parentKey, ts)),
    ]
  }

  function system({ subtype, content = '', durationMs }: RecordOf<'system'>, ts: string): Entry[] {
    if (subtype === 'turn_duration') return endTurn(durationMs)
    if (subtype === 'compact_boundary') return [{ kind: 'system', ts, text: COMPACTED }]
    const element = subtype === 'local_command' ? OWN_ELEMENT.exec(content)?.[1] : undefined
    return element ? ownDoing(element, content, ts) : []
  }

  function entriesOf(record: HistoryRecord, ts: string): Entry[] {
    switch (record.type) {
      case 'assistant':
        return assistant(record, ts)
      case 'user':
        return user(record, ts)
      case 'system':
        return system(record, ts)
      case 'attachment':
        return recorded(record.attachment.prompt, ts, true)
      case 'queue-operation':
        return queued(record, ts)
    }
  }

  return {
    parse(line, _stream, readAt) {
      const read = readHistoryLine(line)
      if (!read) return [damagedLine(readAt)]
      const record = historyRecord.safeParse(read.record).data
      if (!record || seen.has(record.uuid ?? '')) return []
      if (record.uuid) seen.set(record.uuid, true)
      const ts = record.timestamp ?? readAt
      if (read.subagent || record.isSidechain) return ofSubagent(record, read.subagent, ts)
      if (record.type === 'queue-operation' && record.operation !== 'remove') return queued(record, ts)
      return [...subagents.leave(ts), ...entriesOf(record, ts)]
    },
    flush: (ts) => [...subagents.leave(ts), ...endTurn()],
  }
}
