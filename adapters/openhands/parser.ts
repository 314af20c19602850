import { textOf } from '#core/transcript/content.ts'
import type { Entry, Format, Parser } from '#core/transcript/entry.ts'
import { createAcpCalls } from './acp-calls.ts'
import { type Event, type EventOf, type Reasoning, readEvent, readJson } from './events.ts'
import { messageText, reasoningOf, speakerOf, userEntry } from './messages.ts'
import { createToolSteps } from './tool-steps.ts'
import { createTurns } from './turns.ts'

const CONDENSED = 'The conversation was condensed: OpenHands goes on from a summary of it.'

/**
 * One event to a line. Times come from the log and never from an event's timestamp: that has no zone,
 * so it would read differently in a rebuild after the machine's zone had changed.
 */
export const openHandsFormat: Format = { id: 'openhands-events', version: 1, imported: true, createParser }

function hookWarning(hook: EventOf<'HookExecutionEvent'>, ts: string): Entry[] {
  if (!hook.blocked && hook.success !== false) return []
  const name = ['The', hook.hook_event_type, 'hook', hook.hook_command && `“${hook.hook_command}”`].filter(Boolean)
  const text = `${name.join(' ')} ${hook.blocked ? 'refused' : 'failed'}. ${hook.reason || hook.error || hook.stderr || ''}`
  return [{ kind: 'system', ts, level: 'warning', text: text.trim() }]
}

function createParser(): Parser {
  let keys = 0
  const newKey = () => `openhands-${++keys}`
  const steps = createToolSteps(newKey)
  const acpCall = createAcpCalls()
  const turns = createTurns()
  /** Shared by a response's deltas and its final text, which takes their place. */
  let response = newKey()

  function say(thinking: string | undefined, text: string | undefined, delta: boolean, ts: string): Entry[] {
    const entries: Entry[] = []
    if (thinking) entries.push({ kind: 'thinking', ts, key: `${response}-thinking`, text: thinking, delta })
    if (text) entries.push({ kind: 'assistant', ts, key: response, text, delta })
    return entries
  }

  function respond(reasoning: Reasoning, text: string, ts: string): Entry[] {
    const entries = say(reasoningOf(reasoning).trim(), text.trim() && text, false, ts)
    response = newKey()
    return entries
  }

  function message(event: EventOf<'MessageEvent'>, ts: string): Entry[] {
    switch (speakerOf(event)) {
      case 'agent':
        return respond(event.llm_message, messageText(event), ts)
      case 'user':
        response = newKey()
        return [userEntry(event, ts)]
      case 'system':
        return [{ kind: 'system', ts, text: messageText(event) }]
    }
  }

  function entriesOf(event: Event, ts: string): Entry[] {
    switch (event.kind) {
      case 'MessageEvent':
        return message(event, ts)
      case 'StreamingDeltaEvent':
        return say(event.reasoning_content, event.content, true, ts)
      case 'ActionEvent':
        return [...respond(event, textOf(event.thought), ts), ...steps.call(event, ts)]
      case 'ObservationEvent':
      case 'UserRejectObservation':
      case 'AgentErrorEvent':
        return steps.answer(event, ts)
      case 'ACPToolCallEvent':
        response = newKey()
        return acpCall(event, ts)
      case 'Condensation':
      case 'CondensationSummaryEvent':
        return [{ kind: 'system', ts, text: [CONDENSED, event.summary].filter(Boolean).join('\n\n') }]
      case 'HookExecutionEvent':
        return hookWarning(event, ts)
      case 'other':
        return steps.other(event, ts)
      // These end a turn, or are bookkeeping that only the raw view shows.
      case 'ConversationErrorEvent':
      case 'ServerErrorEvent':
      case 'ConversationStateUpdateEvent':
      case 'PauseEvent':
      case 'InterruptEvent':
      case 'SystemPromptEvent':
      case 'CondensationRequest':
      case 'TokenEvent':
      case 'LLMCompletionLogEvent':
        return []
    }
  }

  return {
    parse(line, stream, ts) {
      if (stream !== 'stdout') return []
      const event = readEvent(readJson(line))
      return event ? [...turns.note(event, ts), ...entriesOf(event, ts)] : [{ kind: 'stdout', ts, text: line }]
    },
    flush: turns.release,
  }
}
