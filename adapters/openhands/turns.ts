import { z } from 'zod'
import type { Entry } from '#core/transcript/entry.ts'
import type { Event, EventOf } from './events.ts'
import { messageText, speakerOf } from './messages.ts'

interface Ending {
  outcome: 'completed' | 'interrupted' | 'failed'
  error?: string
}

const ENDING_STATUSES = new Map<unknown, Ending>([
  ['finished', { outcome: 'completed' }],
  ['paused', { outcome: 'interrupted' }],
  ['error', { outcome: 'failed', error: 'OpenHands stopped with an error.' }],
  ['stuck', { outcome: 'failed', error: 'OpenHands stopped because the agent was repeating itself.' }],
])

const fullState = z.object({ execution_status: z.string() })

function statusOf({ key, value }: EventOf<'ConversationStateUpdateEvent'>): unknown {
  if (key === 'full_state') return fullState.safeParse(value).data?.execution_status
  return key === 'execution_status' || key === 'agent_status' ? value : undefined
}

function endingOf(event: Event): Ending | undefined {
  switch (event.kind) {
    case 'MessageEvent':
      return speakerOf(event) === 'agent' && messageText(event).trim() ? { outcome: 'completed' } : undefined
    case 'ActionEvent':
      return event.action?.kind === 'FinishAction' ? { outcome: 'completed' } : undefined
    case 'PauseEvent':
    case 'InterruptEvent':
      return { outcome: 'interrupted' }
    case 'ConversationStateUpdateEvent':
      return ENDING_STATUSES.get(statusOf(event))
    default:
      return undefined
  }
}

function resultEntry({ outcome, error }: Ending, ts: string): Entry {
  return {
    kind: 'result',
    ts,
    text: '',
    // Events carry no usage.
    ...{ inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: 0 },
    subtype: outcome,
    isError: outcome === 'failed',
    errors: error === undefined ? [] : [error],
    interrupted: outcome === 'interrupted',
  }
}

/**
 * No event marks the end of a turn. A reply, a Finish or a pause ends it only if the agent does not go on,
 * so the ending is held until the user speaks or the events run out.
 */
export function createTurns() {
  let open = false
  let held: { ending: Ending; ts: string } | undefined

  function release(): Entry[] {
    if (!held) return []
    const entry = resultEntry(held.ending, held.ts)
    held = undefined
    open = false
    return [entry]
  }

  return {
    release,
    /** Whether the agent has more to do, as far as the events so far say. */
    isBusy: () => open && !held,

    /** The entries that come before the event's own. */
    note(event: Event, ts: string): Entry[] {
      switch (event.kind) {
        case 'ConversationErrorEvent':
        case 'ServerErrorEvent': {
          const error = [event.code, event.detail].filter(Boolean).join(': ')
          held = { ending: { outcome: 'failed', error }, ts }
          return release()
        }
        case 'MessageEvent':
          if (speakerOf(event) === 'system') return []
          if (speakerOf(event) === 'user') {
            const ended = release()
            open = true
            return ended
          }
          open = true
          held = undefined
          break
        case 'ActionEvent':
        case 'ACPToolCallEvent':
        case 'StreamingDeltaEvent':
          open = true
          held = undefined
          break
      }
      const ending = endingOf(event)
      if (ending && open) held ??= { ending, ts }
      return []
    },
  }
}
