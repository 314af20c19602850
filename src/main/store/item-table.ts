import { zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import type { Anchor, Page } from '#core/ipc/contract.ts'
import { type Item, type ItemId, splitItemId } from '#core/transcript/item.ts'
import { previewOf } from '#core/transcript/preview.ts'
import { todosOf } from '#core/transcript/todos.ts'
import type { Todo } from '#core/transcript/tools.ts'
import type { Statements } from './statements.ts'

/** A few screens' worth. A page also ends early by size, so that long replies do not make it slow. */
const PAGE_ITEMS = 80
const PAGE_CHARS = 600_000

interface Row {
  preview: string
  body: Uint8Array | null
}

const IN_LIST = 'SELECT preview FROM items WHERE session = ? AND parent = ? AND (position, ordinal)'
const OLDER = `${IN_LIST} < (?, ?) ORDER BY position DESC, ordinal DESC`
const NEWER = `${IN_LIST} > (?, ?) ORDER BY position, ordinal`

function wholeOf({ preview, body }: Row): Item {
  return JSON.parse(body ? zstdDecompressSync(body).toString() : preview)
}

function encode(item: Item): { shown: Item; body: Uint8Array | null } {
  try {
    const shown = previewOf(item)
    return { shown, body: shown === item ? null : zstdCompressSync(JSON.stringify(item)) }
  } catch {
    // JSON nested thousands deep parses, and then overflows the stack on its way out.
    const text = 'A step is nested too deeply to show. The Raw view has it.'
    return {
      shown: { id: item.id, parent: item.parent, ts: item.ts, kind: 'notice', level: 'warning', text },
      body: null,
    }
  }
}

export type ItemTable = ReturnType<typeof createItemTable>

/** The cache of items: a preview of each, and the whole of the big ones compressed. */
export function createItemTable(sql: Statements) {
  return {
    /** Gives the preview. */
    save(session: string, item: Item): Item {
      const { shown, body } = encode(item)
      const query = 'INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?)'
      sql.run(
        query,
        session,
        ...splitItemId(item.id),
        item.parent ?? '',
        todosOf(shown) ? 'todos' : shown.kind,
        JSON.stringify(shown),
        body,
      )
      return shown
    },

    clear(session: string, from: number, to: number): void {
      sql.run('DELETE FROM items WHERE session = ? AND position >= ? AND position < ?', session, from, to)
    },

    page(session: string, parent: ItemId | null, anchor: Anchor<ItemId>): Page<Item> {
      const backwards = anchor === 'end' || (anchor !== 'start' && 'before' in anchor)
      const edge =
        typeof anchor === 'string'
          ? [backwards ? Number.MAX_SAFE_INTEGER : -1, 0]
          : splitItemId('before' in anchor ? anchor.before : anchor.after)
      const rows: Item[] = []
      let size = 0
      let more = false
      for (const { preview } of sql.each<Row>(backwards ? OLDER : NEWER, session, parent ?? '', ...edge)) {
        more = rows.length >= PAGE_ITEMS || size >= PAGE_CHARS
        if (more) break
        rows.push(JSON.parse(preview))
        size += preview.length
      }
      const behind = typeof anchor !== 'string'
      return backwards
        ? { rows: rows.reverse(), hasOlder: more, hasNewer: behind }
        : { rows, hasOlder: behind, hasNewer: more }
    },

    whole(session: string, id: ItemId): Item | undefined {
      const query = 'SELECT preview, body FROM items WHERE session = ? AND position = ? AND ordinal = ?'
      const row = sql.get<Row>(query, session, ...splitItemId(id))
      return row && wholeOf(row)
    },

    *between(session: string, from: number, to: number): Generator<Item> {
      const query = `SELECT preview, body FROM items WHERE session = ? AND position >= ? AND position < ?
                     ORDER BY position, ordinal`
      for (const row of sql.each<Row>(query, session, from, to)) yield wholeOf(row)
    },

    plan(session: string): Todo[] {
      const query = `SELECT preview, body FROM items INDEXED BY todo_lists WHERE session = ? AND kind = 'todos'
                     ORDER BY position DESC, ordinal DESC LIMIT 1`
      const row = sql.get<Row>(query, session)
      return (row && todosOf(wholeOf(row))) ?? []
    },

    lastPrompt(session: string): string | undefined {
      const query = `SELECT preview, body FROM items WHERE session = ? AND parent = '' AND kind = 'user'
                     ORDER BY position DESC LIMIT 1`
      const row = sql.get<Row>(query, session)
      const item = row && wholeOf(row)
      return item?.kind === 'user' ? item.text : undefined
    },
  }
}
