import { randomUUID } from 'node:crypto'
import type { DatabaseSync } from 'node:sqlite'
import { formatOf } from '#adapters/registry.ts'
import { BoundedMap } from '#core/bounded-map.ts'
import type { LineBatch } from '#core/contract/parsers.ts'
import type { StoredLine } from '#core/log.ts'
import { createLayerBuilder, type LayerBuilder, layerTag } from '#core/parsers/layer-builder.ts'
import type { ItemPatch } from '#core/transcript/item.ts'
import { createItemTable, type ItemView } from './item-table.ts'
import type { LogTable } from './log-table.ts'
import type { Statements } from './statements.ts'
import { transaction } from './transaction.ts'

/** A message to the sandbox costs about as much as thirty lines, so a batch is large; but it is one slice of work. */
const BATCH_LINES = 1000
const BATCH_CHARS = 256 * 1024
/** Only sessions that were on screen lately keep their place. Any other reads its open run again. */
const CURSORS = 16

interface Layer {
  id: string
  tag: string
  /** The runs before this position have ended and are complete in the layer. */
  done: number
}

interface Cursor {
  layer: Layer
  next: number
  builder?: LayerBuilder
  /** The lines that the sandbox is working on. */
  pending?: { lines: StoredLine[]; last: boolean }
  caughtUp: boolean
}

export interface LayerStep {
  batch: LineBatch | null
  /** How the items on screen changed; `null` when the layer has only now caught up. */
  patches: ItemPatch[] | null
}

/** The second layer of items: an addon parser's, made a batch at a time as the page's sandbox answers. */
export function createLayers(db: DatabaseSync, sql: Statements, log: LogTable) {
  const items = createItemTable(sql, 'layer_items', 'layer')
  const cursors = new BoundedMap<string, Cursor>(CURSORS)

  function begin(session: string, tag: string): Cursor {
    const known = sql.get<Layer>('SELECT id, tag, done FROM layers WHERE session = ? AND tag = ?', session, tag)
    const layer = known ?? { id: randomUUID(), tag, done: 0 }
    if (!known) sql.run('INSERT INTO layers VALUES (?, ?, ?, 0, 0)', layer.id, session, tag)
    const cursor = { layer, next: layer.done, caughtUp: false }
    cursors.set(session, cursor)
    return cursor
  }

  function absorb(cursor: Cursor, parsed: string): ItemPatch[] {
    const { layer, builder, pending } = cursor
    if (!builder || !pending) return []
    const to = cursor.next + pending.lines.length
    items.clear(layer.id, cursor.next, to)
    const patches = items.saveChanges(layer.id, builder.add(pending.lines, parsed))
    cursor.next = to
    cursor.pending = undefined
    if (pending.last) {
      cursor.builder = undefined
      sql.run('UPDATE layers SET done = ? WHERE id = ?', to, layer.id)
    }
    return patches
  }

  function nextBatch(session: string, cursor: Cursor): LineBatch | null {
    const run = log.runs(session).findLast(({ first }) => first <= cursor.next)
    const lines: StoredLine[] = []
    let chars = 0
    for (const block of run ? log.read(session, cursor.next, run.end ?? log.length(session)) : []) {
      for (const line of block) {
        lines.push(line)
        chars += line.text.length
      }
      if (lines.length >= BATCH_LINES || chars >= BATCH_CHARS) break
    }
    if (!run || lines.length === 0) return null

    const first = !cursor.builder
    cursor.builder ??= createLayerBuilder(formatOf(run.format))
    cursor.pending = { lines, last: cursor.next + lines.length === run.end }
    return { run: session, first, last: cursor.pending.last, lines: cursor.builder.inputOf(lines) }
  }

  function step(session: string, tag: string, restart: boolean, parsed: string | undefined): LayerStep {
    const known = cursors.get(session)
    const inStep = known?.layer.tag === tag && !restart && Boolean(known.pending) === (parsed !== undefined)
    const cursor = known && inStep ? known : begin(session, tag)
    const patches = inStep && parsed !== undefined ? absorb(cursor, parsed) : []
    const batch = nextBatch(session, cursor)
    if (cursor.caughtUp) return { batch, patches }
    if (batch) return { batch, patches: [] }
    // Until now the layer before this one stayed on screen.
    cursor.caughtUp = true
    sql.run('DELETE FROM layers WHERE session = ? AND id <> ?', session, cursor.layer.id)
    sql.run('UPDATE layers SET shown = 1 WHERE id = ?', cursor.layer.id)
    return { batch, patches: null }
  }

  return {
    advance(session: string, version: string, restart: boolean, parsed: string | undefined): LayerStep {
      try {
        return transaction(db, () => step(session, layerTag(version), restart, parsed))
      } catch (error) {
        cursors.delete(session)
        throw error
      }
    },

    /** Drops what was made from a log that is about to lose its end, or to go. */
    forget(session: string): void {
      cursors.delete(session)
      sql.run('DELETE FROM layers WHERE session = ?', session)
    },

    /** The layer that has caught up, if there is one. */
    view(session: string): ItemView | undefined {
      const id = sql.get<Layer>('SELECT id FROM layers WHERE session = ? AND shown', session)?.id
      const cursor = cursors.get(session)
      const builder = cursor?.layer.id === id ? cursor?.builder : undefined
      return id === undefined ? undefined : items.view(id, builder?.growing() ?? [])
    },
  }
}
