import { z } from 'zod'
import type { Scope } from '#core/changes/changes.ts'
import { readState, shapedLike } from '../../store/state.ts'
import type { Store } from '../../store/store.ts'

/** What is remembered of one session's checkpoints, beside the files in the repository. */
export interface Ledger {
  /** Set once the session may have checkpoints, so that they can be found after it or its folder is deleted. */
  gitFolder?: string
  /** The checkpoints of prompts, and of moves to another folder, oldest first. */
  turns: string[]
  /** Once the session has moved: the folder in which it began, and that of each checkpoint since. */
  moves?: { firstFolder: string; folders: Record<string, string> }
  /** The last prompt has none. */
  skipped?: boolean
  /** What the agent has yet to be told. */
  untold: string[]
  /** The last warning, which is not repeated on every turn. */
  warned?: string
}

const storedLedger = shapedLike<Ledger>(z.object({ turns: z.array(z.string()), untold: z.array(z.string()) }))

const keyOf = (session: string) => `checkpoints:${session}`

/** `present` is the session's folder now. */
export function folderOf({ moves }: Ledger, checkpoint: string, present: string): string {
  return moves ? (moves.folders[checkpoint] ?? moves.firstFolder) : present
}

/** The change to a ledger that records where a new checkpoint was taken. */
export function takenIn({ moves }: Ledger, checkpoint: string, folder: string): Partial<Ledger> {
  return moves ? { moves: { ...moves, folders: { ...moves.folders, [checkpoint]: folder } } } : {}
}

export function baseOf(ledger: Ledger, scope: Scope, folder: string): string | undefined {
  const here = ledger.turns.filter((turn) => folderOf(ledger, turn, folder) === folder)
  if (scope === 'session') return here[0]
  return ledger.skipped ? undefined : here.at(-1)
}

/**
 * The checkpoint that puts a folder back to the time of another. For a prompt that was sent in another folder, that is
 * how the session found this one when it next came here.
 */
export function checkpointFor(ledger: Ledger, wanted: string, folder: string): string {
  const takenAt = folderOf(ledger, wanted, folder)
  if (takenAt === folder) return wanted
  const later = ledger.turns.includes(wanted) ? ledger.turns.slice(ledger.turns.indexOf(wanted)) : []
  const found = later.find((turn) => folderOf(ledger, turn, folder) === folder)
  if (found === undefined) throw new Error(`Those files are in ${takenAt}, which the session has left.`)
  return found
}

export function createLedgers(store: Store) {
  const known = new Map<string, Ledger>()

  async function read(session: string): Promise<Ledger> {
    const cached = known.get(session)
    if (cached) return cached
    const stored = await readState(store, keyOf(session), storedLedger)
    if (!stored.ok) throw new Error(stored.error)
    const ledger: Ledger = known.get(session) ?? stored.value ?? { turns: [], untold: [] }
    known.set(session, ledger)
    return ledger
  }

  return {
    read,
    async update(session: string, changes: Partial<Ledger>): Promise<void> {
      const ledger = { ...(await read(session)), ...changes }
      known.set(session, ledger)
      void store.write({ op: 'state', key: keyOf(session), value: JSON.stringify(ledger) })
    },
    forget(session: string): void {
      known.delete(session)
      void store.write({ op: 'state', key: keyOf(session), value: '' })
    },
  }
}
