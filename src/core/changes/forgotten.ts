import { compareItemIds, type ItemId } from '../transcript/item.ts'

/** The notice `at` took the conversation back to just before `to`: a prompt, or the notice that it undoes. */
export interface Jump {
  to: ItemId
  at: ItemId
}

/** Whether an item is on a branch of the conversation that the agent has left. Jumps are oldest first. */
export function isForgotten(jumps: readonly Jump[], item: ItemId): boolean {
  let end: ItemId | undefined
  for (const { to, at } of jumps.toReversed()) {
    // A jump that was itself jumped over no longer counts.
    if (end !== undefined && compareItemIds(at, end) >= 0) continue
    if (compareItemIds(item, at) >= 0) return false
    if (compareItemIds(item, to) >= 0) return true
    end = to
  }
  return false
}
