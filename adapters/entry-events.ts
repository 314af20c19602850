import { FAILURE_SUBTYPES } from '#core/addons/public.ts'
import { BoundedMap } from '#core/bounded-map.ts'
import { tail } from '#core/text.ts'
import type { Entry, EntryOf } from '#core/transcript/entry.ts'
import type { DriverEvent } from './definition.ts'

/** More calls than this without a result will never get one. */
const OPEN_CALLS = 1000
/** Of a message that never ends, this much of the end is kept. */
const MESSAGE_CHARS = 1_000_000

export interface EntryEvents {
  /** What an entry means for the session. A `result` gives its usage, and then the end of the turn. */
  read(entry: Entry): DriverEvent[]
  /** Ends the message that is still streaming, if there is one. */
  endMessage(): DriverEvent[]
}

function endOf({ interrupted, isError, errors, text, subtype }: EntryOf<'result'>): DriverEvent {
  if (interrupted || !isError) return { type: 'turn-ended', outcome: interrupted ? 'interrupted' : 'completed' }
  const message = errors.join('\n') || text || 'The agent reported an error, and did not say which.'
  return { type: 'failed', failure: { kind: FAILURE_SUBTYPES.find((kind) => kind === subtype) ?? 'other', message } }
}

/** For an agent whose turns Signalbox knows only from an addon's entries. Nothing here can ask for or grant a step. */
export function createEntryEvents(): EntryEvents {
  const tools = new BoundedMap<string | symbol, string>(OPEN_CALLS)
  let message: { text: string; key?: string } | undefined

  function endMessage(): DriverEvent[] {
    const text = message?.text
    message = undefined
    return text ? [{ type: 'said', text }] : []
  }

  function say({ text, key, delta }: { text: string; key?: string; delta?: boolean }): DriverEvent[] {
    const isSame = message?.key === key && (delta || key !== undefined)
    const before = isSame ? [] : endMessage()
    const whole = delta ? (message?.text ?? '') + text : text
    message = { text: whole.length > 2 * MESSAGE_CHARS ? tail(whole, MESSAGE_CHARS) : whole, key }
    return delta ? before : [...before, ...endMessage()]
  }

  function read(entry: Entry): DriverEvent[] {
    if (entry.parentKey !== undefined) return []
    switch (entry.kind) {
      case 'assistant':
      case 'stdout':
        return say(entry)
      case 'tool_call': {
        if (entry.toolUseId && tools.has(entry.toolUseId)) return []
        tools.set(entry.toolUseId || Symbol('unnamed'), entry.name)
        return [...endMessage(), { type: 'tool-started', tool: entry.name }]
      }
      case 'tool_result': {
        const id = entry.toolUseId || ([...tools.keys()].at(-1) ?? '')
        const tool = tools.get(id)
        tools.delete(id)
        return tool === undefined ? [] : [{ type: 'tool-ended', tool }]
      }
      case 'result': {
        const { inputTokens, outputTokens, cachedTokens, costUsd } = entry
        const usage = { inputTokens, outputTokens, cachedTokens, costUsd }
        const unfinished = Array.from(tools.values(), (tool): DriverEvent => ({ type: 'tool-ended', tool }))
        tools.clear()
        return [...endMessage(), ...unfinished, { type: 'usage', usage }, endOf(entry)]
      }
      default:
        return []
    }
  }

  return { read, endMessage }
}
