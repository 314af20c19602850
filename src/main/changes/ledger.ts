import { z } from 'zod'
import type { Scope } from '#core/changes/changes.ts'
import { readState, shapedLike } from '../store/state.ts'
import type { Store } from '../store/store.ts'

/** What is remembered of one session's checkpoints, beside the files in the repository. */
export interface Ledger {
  /** Set once the session may have checkpoints, so that they can be found after it or its folder is deleted. */
  gitFolder?: string
  /** The prompts that have a checkpoint, oldest first. */
  turns: string[]
  /** The last prompt has none. */
  skipped?: boolean
  /** What the agent has yet to be told. */
  untold: string[]
  /** The last warning, which is not repeated on every turn. */
  warned?: string
}

const storedLedger = shapedLike<Ledger>(z.object({ turns: z.array(z.string()), untold: z.array(z.string()) }))

const keyOf = (session: string) => `checkpoints:${session}`

export function baseOf({ turns, skipped }: Ledger, scope: Scope): string | undefined {
  if (scope === 'session') return turns[0]
  return skipped ? undefined : turns.at(-1)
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
