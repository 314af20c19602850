import type { Store } from '../store/store.ts'
import { walkItems } from '../store/walk-items.ts'

/**
 * Whether a history file whose records have these times holds every turn of a session. Two copies of a conversation
 * share their id, but only the one that a turn was taken in has a record from the time of that turn.
 */
export async function hasEveryTurn(store: Store, session: string, times: number[]): Promise<boolean> {
  const newestFirst = times.toSorted((a, b) => b - a)
  let turnEnd = 0
  for await (const read of walkItems(store, session)) {
    if (!read.ok) return false
    const { kind, ts } = read.value
    // A notice can come long after a turn.
    if (kind !== 'notice') turnEnd = Math.max(turnEnd, ts)
    if (kind !== 'user') continue
    if ((newestFirst.find((time) => time <= turnEnd) ?? 0) < ts) return false
    turnEnd = 0
  }
  return true
}
