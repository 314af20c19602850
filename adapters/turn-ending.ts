import type { Failure } from '#core/session/failure.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { Usage } from '#core/transcript/item.ts'

/** How a turn ended. Only a driver needs to know the kind of a failure. */
export type Outcome<Why = Pick<Failure, 'message'>> =
  { outcome: 'completed' | 'interrupted' } | { outcome: 'failed'; failure: Why }

export type TurnEnding = Outcome<Failure> & { usage: Usage }

export function turnEntry(ending: Outcome & { usage: Usage }, ts: string, durationMs?: number): Entry {
  const { outcome, usage } = ending
  return {
    kind: 'result',
    ts,
    ...usage,
    text: '',
    subtype: outcome,
    isError: outcome === 'failed',
    errors: outcome === 'failed' ? [ending.failure.message] : [],
    interrupted: outcome === 'interrupted',
    durationMs,
  }
}
