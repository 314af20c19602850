import type { DatabaseSync } from 'node:sqlite'
import { fold } from '#core/search/match.ts'
import type { Kind } from '#core/search/query.ts'
import { type Item, itemId } from '#core/transcript/item.ts'
import type { ItemTable } from '../item-table.ts'
import type { Statements } from '../statements.ts'
import { transaction } from '../transaction.ts'
import { filterOf } from './filter.ts'
import { passagesOf } from './passages.ts'

/** A transaction takes no further item after this long. Shorter ones are slower in sum, but others' writes wait less for them. */
const SLICE_MS = 16
const SLICE_MS_BESIDE_OTHERS = 4

const NEWEST_PENDING = 'SELECT * FROM search_pending WHERE session = ? ORDER BY position DESC, ordinal DESC LIMIT 1'
const SESSIONS_PENDING = `SELECT id FROM sessions
                          WHERE EXISTS (SELECT 1 FROM search_pending WHERE session = id) ORDER BY updated_at`

interface Pending {
  session: string
  position: number
  ordinal: number
}

/** An item's text of each kind, folded as a needle is. */
function* textsOf(item: Item): Generator<[Kind, string]> {
  for (const [kind, passages] of Map.groupBy(passagesOf(item), ({ kind }) => kind)) {
    const texts = passages.flatMap(({ text, drawn }) => (drawn ? [text, drawn] : [text]))
    yield [kind, texts.map(fold).join('\n')]
  }
}

/** Brings the index in step with the items. */
export interface Indexer {
  /** Does one slice, and says whether it found work. */
  add(othersWrite?: boolean): boolean
}

export function createIndexer(db: DatabaseSync, sql: Statements, items: ItemTable): Indexer {
  /** The sessions that have items to index, the newest last. It is read again when it runs out. */
  let sessions: string[] = []

  /** The newest first, as that is where a search begins. */
  function nextPending(): Pending | undefined {
    for (let session = sessions.at(-1); session !== undefined; session = sessions.at(-1)) {
      const row = sql.get<Pending>(NEWEST_PENDING, session)
      if (row) return row
      sessions.pop()
    }
    if (!sql.get('SELECT 1 FROM search_pending')) return undefined
    sessions = sql.all<{ id: string }>(SESSIONS_PENDING).map(({ id }) => id)
    return sessions.length > 0 ? nextPending() : undefined
  }

  function index({ session, position, ordinal }: Pending): void {
    const item = items.view(session, []).whole(itemId(position, ordinal))
    for (const [kind, text] of item ? textsOf(item) : []) {
      sql.run('INSERT INTO search_filters VALUES (?, ?, ?, ?, ?)', session, position, ordinal, kind, filterOf(text))
    }
    sql.run('DELETE FROM search_pending WHERE (session, position, ordinal) = (?, ?, ?)', session, position, ordinal)
  }

  return {
    add(othersWrite = false) {
      if (!nextPending()) return false
      const deadline = performance.now() + (othersWrite ? SLICE_MS_BESIDE_OTHERS : SLICE_MS)
      transaction(db, () => {
        for (let pending = nextPending(); pending; pending = nextPending()) {
          index(pending)
          if (performance.now() > deadline) break
        }
      })
      return true
    },
  }
}
