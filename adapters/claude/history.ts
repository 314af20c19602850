import { BoundedMap } from '#core/bounded-map.ts'
import { parseJson } from '#core/json.ts'
import { addUsage } from '#core/session/session.ts'
import type { Attachment, Entry, Format, Parser } from '#core/transcript/entry.ts'
import { type HistoryRecord, historyRecord, type RecordOf, tagged } from './history-records.ts'
import { isStopMarker, type ResultContent, SYNTHETIC_MODEL } from './messages.ts'
import { readToolResult } from './tool-results.ts'
import { createToolSteps } from './tool-steps.ts'
import { NOTHING_USED, usageOfTokens } from './usage.ts'

/** A compaction writes some of the latest records again. Far fewer than this lie between the two copies. */
const REMEMBERED_RECORDS = 100_000

/** Claude Code files its own doings as the user's messages, each opening with one of these elements. */
const OWN_ELEMENT = /^<(command-(?:name|message)|local-command-\w+|bash-(?:input|stdout|stderr)|task-notification)>/
/** Leaving is no part of the conversation, and a compaction has a notice of its own. */
const QUIET_COMMAND = /^\/(?:exit|quit|compact)$/

export const claudeHistoryFormat: Format = { id: 'claude-history', version: 1, imported: true, createParser }

/** The file does not say where a turn ends, so this is how it would end if nothing more of it came. */
interface Turn {
  ts: string
  answered: boolean
  error?: string
}

function createParser(): Parser {
  const steps = createToolSteps()
  const seen = new BoundedMap<string, true>(REMEMBERED_RECORDS)
  /** Each block of a message is a record that repeats its usage. */
  const usages = new Map<string | undefined, typeof NOTHING_USED>()
  let turn: Turn | undefined
  let quiet = false

  function endTurn(durationMs?: number): Entry[] {
    if (!turn) return []
    const { ts, answered, error } = turn
    const usage = [...usages.values()].reduce(addUsage, NOTHING_USED)
    const errors = error === undefined ? [] : [error]
    const isError = errors.length > 0
    turn = undefined
    usages.clear()
    const interrupted = !answered && !isError
    return [{ kind: 'result', ts, ...usage, text: '', subtype: '', isError, errors, interrupted, durationMs }]
  }

  function assistant({ message, isApiErrorMessage }: RecordOf<'assistant'>, ts: string): Entry[] {
    if (isApiErrorMessage) {
      const error = message.content.map((block) => (block.type === 'text' ? block.text : '')).join('')
      turn = { ts, answered: false, error }
    }
    if (isApiErrorMessage || message.model === SYNTHETIC_MODEL) return []
    if (message.usage) usages.set(message.id, usageOfTokens(message.usage))
    turn = { ts, answered: message.stop_reason !== 'tool_use' && message.content.at(-1)?.type === 'text' }
    steps.expectNoKnowledge(undefined)
    return message.content.flatMap((block): Entry[] => {
      if (block.type === 'tool_use') return steps.call(block, undefined, ts)
      const text = block.type === 'text' ? block.text : block.thinking
      return text.trim() ? [{ kind: block.type === 'text' ? 'assistant' : 'thinking', ts, text }] : []
    })
  }

  /** A slash command, a `!` command, the output of either, or the end of a background task. */
  function ownDoing(element: string, text: string, ts: string): Entry[] {
    const inside = (name: string) => tagged(text, name)
    if (element === 'task-notification') {
      const ending = { tool_use_id: inside('tool-use-id') ?? '', status: inside('status'), summary: inside('summary') }
      return steps.taskEnded({ type: 'system', subtype: 'task_notification', ...ending }, ts)
    }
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

  function said(content: ResultContent, ts: string, { midTurn }: { midTurn: boolean }): Entry[] {
    const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')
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
    return [...before, { kind: 'user', ts, text, ...(images.length > 0 && { attachments: images }) }]
  }

  function user(record: RecordOf<'user'>, ts: string): Entry[] {
    const { content } = record.message
    if (record.isCompactSummary) return []
    if (record.isMeta) {
      return content.flatMap((block) => (block.type === 'text' ? steps.knowledge(block.text, undefined, ts) : []))
    }
    const results = content.flatMap((block) => {
      if (block.type !== 'tool_result') return []
      const meta = { id: block.tool_use_id, permission_decision: record.permissionDecision }
      return steps.result(block.tool_use_id, readToolResult(block, record.toolUseResult, meta), undefined, ts)
    })
    const rest = content.filter((block) => block.type !== 'tool_result')
    return [...results, ...said(rest, ts, { midTurn: rest.length < content.length })]
  }

  function system({ subtype, content = '', durationMs }: RecordOf<'system'>, ts: string): Entry[] {
    if (subtype === 'turn_duration') return endTurn(durationMs)
    if (subtype === 'compact_boundary') {
      return [{ kind: 'system', ts, text: 'The conversation was compacted: Claude goes on from a summary of it.' }]
    }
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
        return said(record.attachment.prompt, ts, { midTurn: true })
    }
  }

  return {
    parse(line, _stream, ts) {
      const json = parseJson(line.trimStart())
      if (json === undefined) {
        return [{ kind: 'system', ts, level: 'warning', text: 'A line of the history is damaged. The Raw tab has it.' }]
      }
      const record = historyRecord.safeParse(json).data
      if (!record || record.isSidechain || seen.has(record.uuid ?? '')) return []
      if (record.uuid) seen.set(record.uuid, true)
      return entriesOf(record, record.timestamp ?? ts)
    },
    flush: () => endTurn(),
  }
}
