import { type Item, type ItemId, itemId, type MessageItem, type OutputItem } from './item.ts'

export type TextItem = MessageItem | OutputItem

/** What happened to the items since the last look. An item is in one list at most. */
export interface ItemChanges {
  /** To be stored and shown. */
  changed: Item[]
  /** To be shown only: a growing text is stored when it stops, and until then the log has it. */
  grown: { item: TextItem; at: number; text: string }[]
}

export interface Ledger {
  /** Sets the log position that the next ids start with. */
  moveTo(position: number): void
  nextId(): ItemId
  /** An id for an item that does not interrupt the text before it. */
  asideId(): ItemId
  isNewest(item: Item): boolean
  /** Notes that an item is new or has changed. */
  put(item: Item): void
  /** Appends to a text that is streaming. */
  grow(item: TextItem, text: string): void
  /** What has changed since the last call. */
  take(): ItemChanges
}

/** Hands out item ids and collects changes, so that many deltas in one batch become one. */
export function createLedger(): Ledger {
  const changed = new Map<ItemId, Item>()
  const grown = new Map<ItemId, ItemChanges['grown'][number]>()
  let position = 0
  let ordinal = 0
  let newest: ItemId | undefined

  return {
    moveTo(next: number): void {
      position = next
      ordinal = 0
    },
    nextId(): ItemId {
      newest = itemId(position, ordinal++)
      return newest
    },
    asideId: (): ItemId => itemId(position, ordinal++),
    isNewest: (item: Item): boolean => item.id === newest,
    put(item: Item): void {
      changed.set(item.id, item)
      grown.delete(item.id)
    },
    grow(item: TextItem, text: string): void {
      const growth = grown.get(item.id)
      if (growth) growth.text += text
      else if (!changed.has(item.id)) grown.set(item.id, { item, at: item.text.length, text })
      item.text += text
    },
    take(): ItemChanges {
      const changes = { changed: [...changed.values()], grown: [...grown.values()] }
      changed.clear()
      grown.clear()
      return changes
    },
  }
}
