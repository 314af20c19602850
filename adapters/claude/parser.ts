import { NO_USAGE } from '#core/session/session.ts'
import type { Entry, Format, Parser } from '#core/transcript/entry.ts'
import { turnEntry } from '../turn-ending.ts'
import { isRefusedHandshake } from './control.ts'
import { handshakeFailure, lostWritesText, refusalText, retryText } from './errors.ts'
import {
  type AssistantMessage,
  COMPACTED,
  isStopMarker,
  type ResultMessage,
  readMessage,
  type SystemMessage,
  type SystemMessageOf,
  type UserMessage,
} from './messages.ts'
import { createStreamedText } from './streamed-text.ts'
import { readToolResult } from './tool-results.ts'
import { createToolSteps } from './tool-steps.ts'
import { createTurnReader } from './turns.ts'

const LOCAL_OUTPUT = /^<local-command-std(?:out|err)>(.*)<\/local-command-std(?:out|err)>$/s
/** The window already shows the model, and compaction has a notice of its own. */
const ECHO = /^(?:Set model to|Compacted)\b/

export const claudeFormat: Format = { id: 'claude-stream', version: 2, createParser, isPrivate }

/** The answers to Signalbox's own requests list the account, the hooks and the rules. */
function isPrivate(line: string): boolean {
  if (!line.includes('"control_')) return false
  const message = readMessage(line)
  if (message.type === 'control_response') return !isRefusedHandshake(message.response)
  return line.includes('"subtype":"apply_flag_settings"')
}

/** The output of a slash command: Markdown if it opens with a heading, else columns that must keep their spaces. */
function localOutput(text: string, ts: string): Entry[] {
  return text.trim() ? [{ kind: text.startsWith('#') ? 'assistant' : 'stdout', ts, text }] : []
}

function createParser(): Parser {
  let keys = 0
  const newKey = () => `claude-${++keys}`
  const texts = createStreamedText(newKey)
  const steps = createToolSteps()
  const turns = createTurnReader({ fresh: false })
  let retryKey: string | undefined
  let compactionKey: string | undefined

  function assistant(message: AssistantMessage, ts: string): Entry[] {
    turns.note(message)
    // The result says it, in plain words.
    if (message.error) return []
    const parentKey = message.parent_tool_use_id
    const { id, content } = message.message
    retryKey = undefined
    return content.flatMap((block) => {
      if (block.type === 'tool_use') return steps.call(block, parentKey, ts)
      steps.expectNoKnowledge(parentKey)
      if (block.type === 'thinking') return texts.finish(parentKey, id, 'thinking', block.thinking, ts)
      if (message.local_command_source !== undefined) return localOutput(block.text, ts)
      return block.text === '(no content)' ? [] : texts.finish(parentKey, id, 'assistant', block.text, ts)
    })
  }

  function user(message: UserMessage, ts: string): Entry[] {
    turns.note(message)
    const parentKey = message.parent_tool_use_id
    return message.message.content.flatMap((block) => {
      if (block.type === 'tool_result' && !message.isReplay) {
        const meta = message.tool_result_meta.find(({ id }) => id === block.tool_use_id)
        return steps.result(block.tool_use_id, readToolResult(block, message.tool_use_result, meta), parentKey, ts)
      }
      if (block.type !== 'text' || isStopMarker(block.text)) return []
      const output = LOCAL_OUTPUT.exec(block.text)?.[1]
      if (output !== undefined) return ECHO.test(output) ? [] : localOutput(output, ts)
      return message.isReplay ? [] : steps.knowledge(block.text, parentKey, ts)
    })
  }

  function retry(message: SystemMessageOf<'api_retry'>, ts: string): Entry[] {
    // If an answer was cut off, the warning takes its place.
    const cutOff = texts.abandon(undefined, ts)
    retryKey ??= cutOff[0]?.key ?? newKey()
    return [...cutOff, { kind: 'system', ts, key: retryKey, level: 'warning', text: retryText(message) }]
  }

  function endCompaction(level: 'info' | 'warning', text: string, ts: string): Entry[] {
    const key = compactionKey
    compactionKey = undefined
    return [{ kind: 'system', ts, key, level, text }]
  }

  function system(message: SystemMessage, ts: string): Entry[] {
    switch (message.subtype) {
      case 'init':
        return [{ kind: 'init', ts, model: message.model ?? '', sessionId: message.session_id ?? '' }]
      case 'api_retry':
        return retry(message, ts)
      case 'status':
        if (message.compact_result === 'failed') {
          const text = `The conversation could not be compacted. ${message.compact_error ?? ''}`
          return endCompaction('warning', text.trim(), ts)
        }
        if (message.status !== 'compacting') return []
        compactionKey ??= newKey()
        return [{ kind: 'system', ts, key: compactionKey, text: 'Compacting the conversation…' }]
      case 'compact_boundary':
        return endCompaction('info', COMPACTED, ts)
      case 'informational': {
        const level = message.level === 'warning' || message.level === 'error' ? message.level : 'info'
        return [{ kind: 'system', ts, level, text: message.content }]
      }
      case 'model_refusal_fallback':
      case 'model_refusal_no_fallback':
        return [{ kind: 'system', ts, level: 'warning', text: refusalText(message) }]
      case 'session_writes_lost':
        return [{ kind: 'system', ts, level: 'error', text: lostWritesText(message) }]
      case 'local_command_output':
        return localOutput(message.content, ts)
      case 'task_started':
        steps.taskStarted(message)
        return []
      case 'task_notification':
        return steps.taskEnded(message, ts)
      case 'background_tasks_changed':
        return []
    }
  }

  function result(message: ResultMessage, ts: string): Entry[] {
    texts.endTurn()
    steps.expectNoKnowledge(undefined)
    retryKey = undefined
    compactionKey = undefined
    return [turnEntry(turns.end(message), ts, message.duration_ms)]
  }

  return {
    parse(line, stream, ts) {
      if (stream !== 'stdout') return []
      const message = readMessage(line)
      switch (message.type) {
        case 'stream_event':
          return texts.event(message, ts)
        case 'assistant':
          return assistant(message, ts)
        case 'user':
          return user(message, ts)
        case 'system':
          return system(message, ts)
        case 'result':
          return result(message, ts)
        case 'conversation_reset':
          return [{ kind: 'system', ts, text: 'The conversation was cleared: Claude no longer knows what is above.' }]
        case 'control_response': {
          if (!isRefusedHandshake(message.response)) return []
          const failure = handshakeFailure(message.response.error)
          return [turnEntry({ outcome: 'failed', failure, usage: NO_USAGE }, ts)]
        }
        case 'not-json':
          return [{ kind: 'stdout', ts, text: line }]
        case 'control_request':
        case 'control_cancel_request':
        case 'rate_limit_event':
        case 'unknown':
          return []
      }
    },
  }
}
