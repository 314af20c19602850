import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import type { Anchor, Page } from '#core/contract/contract.ts'
import { type Item, type ItemId, type ItemPatch, type StepItem, splitItemId } from '#core/transcript/item.ts'
import type { ItemChanges } from '#core/transcript/ledger.ts'
import { growthPatches, mayHaveCutAction, previewOf, shortened } from '#core/transcript/preview.ts'
import { todosOf } from '#core/transcript/todos.ts'
import type { Todo } from '#core/transcript/tools.ts'
import type { Statements } from './statements.ts'

/** A few screens' worth. A page also ends early by size, so that long replies do not make it slow. */
const PAGE_ITEMS = 80
const PAGE_CHARS = 600_000
/** On bodies of a few kB, the quickest level takes a quarter less time than the usual one for 3% more space. */
const BODY_COMPRESSION = { params: { [constants.ZSTD_c_compressionLevel]: 1 } }

interface Row {
  preview: string
  body: Uint8Array | null
}

function wholeOf({ preview, body }: Row): Item {
  if (!body) return JSON.parse(preview)
  // Text shrinks to about a third. Room for all of it at once halves the time, of which a search mostly consists.
  return JSON.parse(zstdDecompressSync(body, { chunkSize: 1024 + body.length * 5 }).toString())
}

/** Node's usual room for the output is 16 kB, and to clear that for every small item keeps the collector busy. */
const compress = (text: string) => zstdCompressSync(text, { ...BODY_COMPRESSION, chunkSize: 512 + (text.length >> 1) })

function encode(item: Item): { shown: Item; body: Uint8Array | null } {
  try {
    const short = shortened(item)
    if (!short) return { shown: item, body: null }
    const whole = JSON.stringify(item)
    return { shown: { ...short, fullSize: whole.length }, body: compress(whole) }
  } catch {
    // JSON nested thousands deep parses, and then overflows the stack on its way out.
    const text = 'A step is nested too deeply to show. The raw log has it.'
    return {
      shown: { id: item.id, parent: item.parent, ts: item.ts, kind: 'notice', level: 'warning', text },
      body: null,
    }
  }
}

/** An item, and how many others it is inside. */
export interface Nested {
  item: Item
  depth: number
}

/** One transcript, as the window reads it. */
export interface ItemView {
  /** The texts that are still being written, of which the table has only the start. */
  growing: Item[]
  page(parent: ItemId | null, anchor: Anchor<ItemId>): Page<Item>
  whole(id: ItemId): Item | undefined
  plan(): Todo[]
  lastPrompt(isUsersOwn: (position: number) => boolean): { text: string; images?: string[] } | undefined
}

/** A cache of items: a preview of each, and the whole of the big ones compressed. Ranges are of log positions. */
export interface ItemTable {
  /** Gives what the window needs to show them. */
  saveChanges(session: string, changes: ItemChanges): ItemPatch[]
  clear(session: string, from: number, to: number): void
  between(session: string, from: number, to: number): Generator<Item>
  /** About `count` steps before a log position, newest first and never part of a line's. Their actions are whole. */
  stepsBefore(session: string, before: number, count: number): { step: StepItem; position: number }[]
  /** The items of a range, each followed by those inside it. */
  tree(session: string, from: number, to: number): Generator<Nested>
  /** `growing` are the items that are newer in their builder than in the table. */
  view(session: string, growing: Item[]): ItemView
}

export function createItemTable(sql: Statements): ItemTable {
  const wholes = 'SELECT preview, body FROM items'
  const inList = 'SELECT preview FROM items WHERE session = ? AND parent = ? AND (position, ordinal)'
  const newestFirst = 'ORDER BY position DESC, ordinal DESC'
  const older = `${inList} < (?, ?) ${newestFirst}`
  const newer = `${inList} > (?, ?) ORDER BY position, ordinal`
  const insert = 'INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?)'

  function save(session: string, item: Item): ItemPatch {
    const { shown, body } = encode(item)
    const kind = todosOf(shown) ? 'todos' : shown.kind
    sql.run(insert, session, ...splitItemId(item.id), item.parent ?? '', kind, JSON.stringify(shown), body)
    return { op: 'put', item: shown }
  }

  function one(query: string, ...values: (string | number)[]): Item | undefined {
    const row = sql.get<Row>(`${wholes} ${query} LIMIT 1`, ...values)
    return row && wholeOf(row)
  }

  function page(session: string, parent: ItemId | null, anchor: Anchor<ItemId>): Page<Item> {
    const backwards = anchor === 'end' || (anchor !== 'start' && 'before' in anchor)
    const edge =
      typeof anchor === 'string'
        ? [backwards ? Number.MAX_SAFE_INTEGER : -1, 0]
        : splitItemId('before' in anchor ? anchor.before : anchor.after)
    const rows: Item[] = []
    let size = 0
    let more = false
    for (const { preview } of sql.each<Row>(backwards ? older : newer, session, parent ?? '', ...edge)) {
      more = rows.length >= PAGE_ITEMS || size >= PAGE_CHARS
      if (more) break
      rows.push(JSON.parse(preview))
      size += preview.length
    }
    const behind = typeof anchor !== 'string'
    return backwards
      ? { rows: rows.reverse(), hasOlder: more, hasNewer: behind }
      : { rows, hasOlder: behind, hasNewer: more }
  }

  return {
    saveChanges: (session: string, { changed, grown }: ItemChanges): ItemPatch[] => [
      ...changed.map((item) => save(session, item)),
      ...growthPatches(grown),
    ],

    clear(session: string, from: number, to: number): void {
      sql.run('DELETE FROM items WHERE session = ? AND position >= ? AND position < ?', session, from, to)
    },

    *between(session: string, from: number, to: number): Generator<Item> {
      const query = `${wholes} WHERE session = ? AND position >= ? AND position < ? ORDER BY position, ordinal`
      for (const row of sql.each<Row>(query, session, from, to)) yield wholeOf(row)
    },

    stepsBefore(session, before, count) {
      const query = `SELECT position, preview, body FROM items WHERE session = ? AND position < ? AND kind = 'step' ${newestFirst}`
      const steps: { step: StepItem; position: number }[] = []
      for (const row of sql.each<Row & { position: number }>(query, session, before)) {
        if (steps.length >= count && row.position !== steps.at(-1)?.position) break
        const shown: StepItem = JSON.parse(row.preview)
        const step = mayHaveCutAction(shown) ? wholeOf(row) : shown
        if (step.kind === 'step') steps.push({ step, position: row.position })
      }
      return steps
    },

    /** No query stays open, as they would nest. */
    *tree(session: string, from: number, to: number): Generator<Nested> {
      const next = `WHERE session = ? AND parent = ? AND (position, ordinal) > (?, ?) AND position < ?
                    ORDER BY position, ordinal`
      const path = [{ parent: '', after: [from, -1] }]
      for (let level = path.at(-1); level; level = path.at(-1)) {
        const item = one(next, session, level.parent, ...level.after, to)
        if (!item) {
          path.pop()
          continue
        }
        yield { item, depth: path.length - 1 }
        level.after = splitItemId(item.id)
        if ('children' in item || 'artifacts' in item) path.push({ parent: item.id, after: [from, -1] })
      }
    },

    view(session: string, growing: Item[]): ItemView {
      const newest = (id: ItemId) => growing.find((item) => item.id === id)
      return {
        growing,
        page(parent, anchor) {
          const stored = page(session, parent, anchor)
          const rows = stored.rows.map((row) => {
            const grown = newest(row.id)
            return grown ? previewOf(grown) : row
          })
          return { ...stored, rows }
        },
        whole: (id) =>
          newest(id) ?? one('WHERE session = ? AND position = ? AND ordinal = ?', session, ...splitItemId(id)),
        plan() {
          const item = one(`INDEXED BY items_todos WHERE session = ? AND kind = 'todos' ${newestFirst}`, session)
          return (item && todosOf(item)) ?? []
        },
        lastPrompt(isUsersOwn) {
          const query = `SELECT position, ordinal FROM items WHERE session = ? AND parent = '' AND kind = 'user' ${newestFirst}`
          const last = sql
            .all<{ position: number; ordinal: number }>(query, session)
            .find(({ position }) => isUsersOwn(position))
          const item =
            last && one('WHERE session = ? AND position = ? AND ordinal = ?', session, last.position, last.ordinal)
          return item?.kind === 'user'
            ? { text: item.text, images: item.attachments?.map(({ url }) => url) }
            : undefined
        },
      }
    },
  }
}
