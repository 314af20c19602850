import type { InboxItem } from '#core/inbox/items.ts'

/** An item's place in the list. Once it is `settled`, `item` is the last that was known of it. */
export interface Slot {
  item: InboxItem
  settled: boolean
}

/** No slot changes places: new items go last, and a settled one stays for as long as `isHeld` says. */
export function arrange(slots: readonly Slot[], items: readonly InboxItem[], isHeld: (key: string) => boolean): Slot[] {
  const unplaced = new Map(items.map((item) => [item.key, item]))
  const kept = slots.flatMap(({ item }): Slot[] => {
    const open = unplaced.get(item.key)
    unplaced.delete(item.key)
    if (open) return [{ item: open, settled: false }]
    return isHeld(item.key) ? [{ item, settled: true }] : []
  })
  return [...kept, ...[...unplaced.values()].map((item) => ({ item, settled: false }))]
}
