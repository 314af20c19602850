import type { Store } from '../store/store.ts'
import { walkItems } from '../store/walk-items.ts'

/**
 * Whether a history file whose records have these times holds every turn of a session. Two copies of a conversation
 * share their id, but only the one that a turn was taken in has a record from the time of that turn.
 */
export async function hasEveryTurn(store: Store, session: string, times: number[]): Promise<boolean> {
  const oldestFirst = times.toSorted((a, b) => a - b)
  let reached = times.length
  let turnEnd = 0
  for await (const read of walkItems(store, session)) {
    if (!read.ok) return false
    const { kind, ts } = read.value
    // A notice can come long after a turn.
    if (kind !== 'notice') turnEnd = Math.max(turnEnd, ts)
    if (kind !== 'user') continue
    // The turns come newest first, so this seldom has to go back.
    while (reached < times.length && (oldestFirst[reached] ?? 0) <= turnEnd) reached++
    while (reached > 0 && (oldestFirst[reached - 1] ?? 0) > turnEnd) reached--
    if ((oldestFirst[reached - 1] ?? 0) < ts) return false
    turnEnd = 0
  }
  return true
}
