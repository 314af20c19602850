import { BoundedMap } from '../bounded-map.ts'
import type { EntryOf } from './entry.ts'
import type { HeldArtifact, ItemId, NoticeItem } from './item.ts'
import type { Ledger, TextItem } from './ledger.ts'

/** Plain output is cut into items of about a screenful or two, so that the list can be virtualised. */
const OUTPUT_ITEM_CHARS = 4000
/** A message that never ends goes on in a new item, rather than in memory without bound. */
const MESSAGE_CHARS = 16_000_000
/** Agents stream one block at a time for each subagent; more open ones than this were abandoned. */
const OPEN_TEXTS = 64
/** A replacement follows closely on what it replaces. */
const REMEMBERED_KEYS = 1000

type TextEntry = EntryOf<'assistant' | 'thinking' | 'user' | 'stdout' | 'stderr' | 'diff' | 'system'>

/** Where an item is in the transcript. */
interface ItemSlot {
  id: ItemId
  ts: number
  parent?: ItemId
  checkpoint?: string
}

/** Called only if a new item is needed, because it uses up an id. */
export type NewSlot = () => ItemSlot

const UNKEYED = Symbol('unkeyed')

export interface Texts {
  add(entry: TextEntry, newSlot: NewSlot): void
  /** Gives an artifact to the text that it came in, and names that item. An addon's parser may have made none. */
  pin(artifact: HeldArtifact, newSlot: NewSlot): ItemId
  /** The artifact has closed, so later text may start another item. */
  unpin(): void
  closeAll(): void
  /** The texts that are still streaming. */
  growing(): TextItem[]
}

/** Turns text entries into messages, output and notices, joining deltas and honouring keys. */
export function createTexts(ledger: Ledger): Texts {
  const open = new BoundedMap<string | typeof UNKEYED, TextItem>(OPEN_TEXTS, ledger.put)
  const slots = new BoundedMap<string, ItemSlot>(REMEMBERED_KEYS)
  let unkeyedParent: string | undefined
  /** Where the agent's latest words went. */
  let latest: TextItem | undefined
  /** The item of an open artifact. It takes all text of its kind, so that it can be parsed by itself. */
  let pinned: TextItem | undefined

  function noteWords(item: TextItem | NoticeItem): void {
    if (item.kind === 'user') latest = undefined
    else if ((item.kind === 'assistant' || item.kind === 'stdout') && !item.parent) latest = item
  }

  function unpin(): void {
    if (pinned) ledger.put(pinned)
    pinned = undefined
  }

  function close(key: string | typeof UNKEYED): void {
    const item = open.get(key)
    if (item) ledger.put(item)
    open.delete(key)
  }

  function itemOf(entry: TextEntry, slot: ItemSlot): TextItem | NoticeItem {
    if (entry.kind === 'system') return { ...slot, kind: 'notice', level: entry.level ?? 'info', text: entry.text }
    if (entry.kind !== 'user') return { ...slot, kind: entry.kind, text: entry.text }
    const { text, attachments, skills } = entry
    return { ...slot, kind: 'user', text, ...(attachments && { attachments }), ...(skills && { skills }) }
  }

  /** Continues the open item that the entry belongs to, or starts one. */
  function extend(entry: TextEntry, newSlot: NewSlot, separator: string, limit: number): void {
    const key = entry.key ?? UNKEYED
    if (key === UNKEYED && pinned?.kind === entry.kind && pinned.text.length + entry.text.length <= MESSAGE_CHARS) {
      ledger.grow(pinned, separator + entry.text)
      return
    }
    const item = open.get(key)
    const adjacent = key !== UNKEYED || (item && ledger.isNewest(item) && unkeyedParent === entry.parentKey)
    if (item?.kind === entry.kind && adjacent && item.text.length + entry.text.length <= limit) {
      ledger.grow(item, separator + entry.text)
      noteWords(item)
      return
    }
    if (entry.text === '' && separator === '') return
    close(key)
    const at = newSlot()
    const started = itemOf(entry, at)
    ledger.put(started)
    noteWords(started)
    if (started.kind !== 'notice') open.set(key, started)
    if (key === UNKEYED) unkeyedParent = entry.parentKey
    else slots.set(key, at)
  }

  function replace(entry: TextEntry, newSlot: NewSlot): void {
    const known = entry.key === undefined ? undefined : slots.get(entry.key)
    if (!known && entry.text === '' && entry.kind !== 'user') return
    const at = known ?? newSlot()
    if (entry.key !== undefined) {
      open.delete(entry.key)
      slots.set(entry.key, at)
    }
    const item = itemOf(entry, at)
    if (latest?.id === at.id && latest.artifacts && item.kind !== 'notice') item.artifacts = latest.artifacts
    if (pinned?.id === at.id) pinned = undefined
    ledger.put(item)
    noteWords(item)
  }

  return {
    add(entry: TextEntry, newSlot: NewSlot): void {
      const isOutput = entry.kind === 'stdout' || entry.kind === 'stderr' || entry.kind === 'diff'
      if ('delta' in entry && entry.delta) extend(entry, newSlot, '', MESSAGE_CHARS)
      else if (isOutput && entry.key === undefined) extend(entry, newSlot, '\n', OUTPUT_ITEM_CHARS)
      else replace(entry, newSlot)
    },

    pin(artifact: HeldArtifact, newSlot: NewSlot): ItemId {
      unpin()
      latest ??= { ...newSlot(), kind: 'assistant', text: '' }
      latest.artifacts = [...(latest.artifacts ?? []), artifact]
      pinned = latest
      ledger.put(pinned)
      return pinned.id
    },
    unpin,

    closeAll(): void {
      unpin()
      latest = undefined
      for (const key of [...open.keys()]) close(key)
    },
    growing: (): TextItem[] => [...new Set([...open.values(), ...(pinned ? [pinned] : [])])],
  }
}
