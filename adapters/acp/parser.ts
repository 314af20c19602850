import type { Entry, Format, Parser } from '#core/transcript/entry.ts'
import { textOfBlock } from '../content-block.ts'
import { turnEntry } from '../turn-ending.ts'
import { createAgentReader } from './dialects.ts'
import { type Message, permissionRequest, readMessage, type Update, type UpdateOf } from './messages.ts'
import { createToolSteps } from './tool-steps.ts'
import { createTurnReader } from './turns.ts'

/** Gemini reports a retry as a thought. */
const RETRY = /^\[Retry (\d+)\/(\d+)\] /
/** Gemini sends each thought whole, under a heading, with nothing to part it from the one before. */
const HEADED_THOUGHT = /^\*\*[^\n]+\*\*\n/

export const acpFormat: Format = { id: 'acp', version: 3, createParser }

function createParser(): Parser {
  const turns = createTurnReader()
  const steps = createToolSteps()
  const readAgent = createAgentReader()
  /** The text that the next chunk would be joined to. `over` says that it must start a paragraph. */
  let open: { kind: 'assistant' | 'thinking'; messageId: string | undefined; over?: boolean } | undefined

  function chunk(update: UpdateOf<'agent_message_chunk' | 'agent_thought_chunk'>, ts: string): Entry[] {
    const kind = update.sessionUpdate === 'agent_message_chunk' ? 'assistant' : 'thinking'
    const { messageId } = update
    const text = textOfBlock(update.content)
    if (text === '') return []
    const retry = kind === 'thinking' && RETRY.exec(text)
    if (retry) {
      open = undefined
      const warning = `A request to the model failed. Trying again (${retry[1]} of ${retry[2]}).`
      return [{ kind: 'system', ts, level: 'warning', text: warning }]
    }
    const isNew = open?.over || open?.messageId !== messageId || (kind === 'thinking' && HEADED_THOUGHT.test(text))
    const gap = open?.kind === kind && isNew ? '\n\n' : ''
    open = { kind, messageId }
    return [{ kind, ts, text: gap + text, delta: true }]
  }

  function updated(update: Update, ts: string): Entry[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
        return chunk(update, ts)
      case 'tool_call':
      case 'tool_call_update':
        if (!steps.isKnown(update)) open = undefined
        return steps.update(update, turns.wasStopped(), ts)
      case 'plan':
        open = undefined
        return steps.plan(update.entries, ts)
      default:
        return []
    }
  }

  function received(message: Message, line: string, ts: string): Entry[] {
    if (message.type === 'update') return updated(message.update, ts)
    if (message.type === 'junk') return [{ kind: 'stdout', ts, text: line }]
    if (message.type === 'notice') {
      open = undefined
      return [{ kind: 'system', ts, level: message.level, text: message.text }]
    }
    if (message.type !== 'request' || message.method !== 'session/request_permission') return []
    const request = permissionRequest.safeParse(message.params).data
    if (request && !steps.isKnown(request.toolCall)) open = undefined
    return request ? steps.ask(message.id, request, ts) : []
  }

  return {
    parse(line, stream, ts) {
      if (stream === 'stderr') return []
      const message = stream === 'stdin' ? readMessage(line) : readAgent(line)
      const ending = stream === 'stdin' ? turns.sent(message) : turns.received(message)
      if (ending?.outcome === 'follow-up') {
        if (open) open.over = true
      } else if (ending) {
        open = undefined
        return [turnEntry(ending, ts)]
      }
      if (stream === 'stdout') return received(message, line, ts)
      if (message.type === 'response') steps.answer(message)
      return []
    },
  }
}
