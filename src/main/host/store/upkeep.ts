import type { DatabaseSync } from 'node:sqlite'
import { setTimeout as delay, setImmediate as nextTask } from 'node:timers/promises'
import type { ItemTable } from './item-table.ts'
import { createIndexer } from './search/indexer.ts'
import type { Statements } from './statements.ts'

/** Upkeep goes on when nothing else has written for this long, and else takes one slice after each such wait. */
const QUIET_MS = 250
/** After a failure, such as a full disk, which the next write of a session reports. */
const RETRY_MS = 10_000
/** Fewer free pages than this, 1 MB, are soon used again. As many are given back in one slice. */
const FREED_PAGES = 256
/** After this many slices the write-ahead log is worth emptying. */
const MANY_SLICES = 20

/** What the store does behind sessions and imports: it indexes, and gives free space back to the disk. */
export interface Upkeep {
  /** Says that there may be work. It costs nothing while there is none. */
  keepUp(): Promise<void>
  /** Resolves when everything is indexed. Unlike `keepUp`, it does not give way to other writes. */
  catchUp(): Promise<void>
  /** Resolves when the space of everything that was deleted is the disk's again. */
  giveBack(): Promise<void>
}

export function createUpkeep(db: DatabaseSync, sql: Statements, items: ItemTable): Upkeep {
  const indexer = createIndexer(db, sql, items)
  let running = false
  let givingBack: Promise<void> | undefined

  /** How many rows this connection has written. */
  const totalChanges = () => sql.get<{ n: number }>('SELECT total_changes() AS n')?.n ?? 0

  function vacuum(fewest: number): boolean {
    const free = sql.get<{ freelist_count: number }>('PRAGMA freelist_count')?.freelist_count ?? 0
    if (free < fewest) return false
    db.exec(`PRAGMA incremental_vacuum(${FREED_PAGES})`)
    return true
  }

  /** The file shrinks only when the write-ahead log is moved into it. That is not worth waiting for a reader. */
  function checkpoint(): void {
    const usual = sql.get<{ timeout: number }>('PRAGMA busy_timeout')?.timeout
    try {
      db.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)')
    } finally {
      db.exec(`PRAGMA busy_timeout = ${usual}`)
    }
  }

  const slice = (othersWrite = false) => indexer.add(othersWrite) || vacuum(FREED_PAGES)
  const pause = (ms: number) => delay(ms, undefined, { ref: false })

  async function runBehind(): Promise<void> {
    let seen = totalChanges()
    await pause(QUIET_MS)
    let slices = 0
    for (; db.isOpen; slices++) {
      const othersWrite = totalChanges() !== seen
      if (!slice(othersWrite)) break
      seen = totalChanges()
      await (othersWrite ? pause(QUIET_MS) : nextTask())
    }
    if (db.isOpen && slices >= MANY_SLICES) checkpoint()
  }

  async function drain(work: () => boolean): Promise<void> {
    while (db.isOpen && work()) await nextTask()
    if (db.isOpen) checkpoint()
  }

  return {
    async keepUp(): Promise<void> {
      if (running) return
      running = true
      while (db.isOpen) {
        try {
          await runBehind()
          break
        } catch {
          await pause(RETRY_MS)
        }
      }
      running = false
    },

    catchUp: () => drain(slice),
    giveBack(): Promise<void> {
      givingBack ??= drain(() => vacuum(1)).finally(() => {
        givingBack = undefined
      })
      return givingBack
    },
  }
}
