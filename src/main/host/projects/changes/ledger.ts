import type { CheckpointEntry, Ledger, LedgerState } from '../../store/checkpoint-table.ts'
import type { Store } from '../../store/store.ts'

/** The ledger of each session's checkpoints. Reading one rejects if the store cannot be read. */
export interface Ledgers {
  read(session: string): Promise<Ledger>
  update(session: string, changes: Partial<LedgerState>): Promise<void>
  addCheckpoint(session: string, checkpoint: CheckpointEntry): Promise<void>
  forget(session: string): void
}

/** The checkpoints of prompts, and of moves to another folder, oldest first. */
export const turnsOf = ({ checkpoints }: Ledger): CheckpointEntry[] => checkpoints.filter(({ isTurn }) => isTurn)

/** Where a checkpoint was taken. `present` is the session's folder now. */
function folderOf(ledger: Ledger, checkpoint: CheckpointEntry | undefined, present: string): string {
  return checkpoint?.folder ?? ledger.firstFolder ?? present
}

/** The checkpoint that a folder's changes are measured from. */
export function baseOf(ledger: Ledger, scope: 'turn' | 'session', folder: string): string | undefined {
  const here = turnsOf(ledger).filter((turn) => folderOf(ledger, turn, folder) === folder)
  if (scope === 'session') return here[0]?.id
  return ledger.skipped ? undefined : here.at(-1)?.id
}

/**
 * The checkpoint that puts a folder back to the time of another. For a prompt that was sent in another folder, that is
 * how the session found this one when it next came here.
 */
export function checkpointFor(ledger: Ledger, wanted: string, folder: string): string {
  const entry = ledger.checkpoints.find(({ id }) => id === wanted)
  const takenIn = folderOf(ledger, entry, folder)
  if (takenIn === folder) return wanted
  const turns = turnsOf(ledger)
  const later = entry?.isTurn ? turns.slice(turns.indexOf(entry)) : []
  const found = later.find((turn) => folderOf(ledger, turn, folder) === folder)
  if (!found) throw new Error(`Those files are in ${takenIn}, which the session has left.`)
  return found.id
}

export function createLedgers(store: Store): Ledgers {
  const known = new Map<string, Ledger>()

  async function read(session: string): Promise<Ledger> {
    const cached = known.get(session)
    if (cached) return cached
    const stored = await store.read('ledger', session)
    if (!stored.ok) throw new Error(stored.error)
    // Another read may have come first, and been changed since.
    const ledger = known.get(session) ?? stored.value
    known.set(session, ledger)
    return ledger
  }

  return {
    read,

    async update(session, changes) {
      const { checkpoints, ...state } = { ...(await read(session)), ...changes }
      known.set(session, { ...state, checkpoints })
      void store.write({ op: 'ledger', session, state })
    },

    async addCheckpoint(session, checkpoint) {
      const ledger = await read(session)
      known.set(session, { ...ledger, checkpoints: [...ledger.checkpoints, checkpoint] })
      void store.write({ op: 'checkpoint', session, checkpoint })
    },

    forget(session) {
      known.delete(session)
      void store.write({ op: 'delete-ledger', session })
    },
  }
}
