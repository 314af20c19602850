import { z } from 'zod'
import { NO_USAGE } from '#core/session/session.ts'
import type { Entry } from '#core/transcript/entry.ts'
import { type Outcome, turnEntry } from '../turn-ending.ts'
import type { Event, EventOf } from './events.ts'
import { messageText, speakerOf } from './messages.ts'

const failed = (message: string): Outcome => ({ outcome: 'failed', failure: { message } })

const ENDING_STATUSES = new Map<unknown, Outcome>([
  ['finished', { outcome: 'completed' }],
  ['paused', { outcome: 'interrupted' }],
  ['error', failed('OpenHands stopped with an error.')],
  ['stuck', failed('OpenHands stopped because the agent was repeating itself.')],
])

const fullState = z.object({ execution_status: z.string() })

function statusOf({ key, value }: EventOf<'ConversationStateUpdateEvent'>): unknown {
  if (key === 'full_state') return fullState.safeParse(value).data?.execution_status
  return key === 'execution_status' || key === 'agent_status' ? value : undefined
}

function endingOf(event: Event): Outcome | undefined {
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

/**
 * No event marks the end of a turn. A reply, a Finish or a pause ends it only if the agent does not go on,
 * so the ending is held until the user speaks or the events run out.
 */
export function createTurns() {
  let open = false
  let held: { ending: Outcome; ts: string } | undefined

  function release(): Entry[] {
    if (!held) return []
    // Events carry no usage.
    const entry = turnEntry({ ...held.ending, usage: NO_USAGE }, held.ts)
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
          held = { ending: failed(error), ts }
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
