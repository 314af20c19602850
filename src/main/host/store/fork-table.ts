import type { Jump } from '#core/changes/forgotten.ts'
import type { ForkPoint, Memory } from '#core/session/memory.ts'
import type { Statements } from './statements.ts'

/** The places at which one session's conversation can be forked. */
export interface ForkHistory {
  /** By checkpoint, what the agent remembered before that prompt or rewind. */
  points: Map<string, ForkPoint>
  /** By conversation, where it ends, while that is known. */
  ends: Map<string, string>
  /** Where the last rewind led. It is spent once the session has another native id, which is the fork's. */
  chosen?: Memory
  /** Oldest first. */
  jumps: Jump[]
}

export type ForkChange =
  | { type: 'point'; checkpoint: string; point: ForkPoint }
  /** Without `at`, the end is no longer known. */
  | { type: 'end'; nativeId: string; at?: string }
  | { type: 'chosen'; memory: Memory }
  | { type: 'jump'; jump: Jump }
  /** Another agent has the session, and can take up none of its conversations. */
  | { type: 'left' }

export interface ForkTable {
  history(session: string): ForkHistory
  apply(session: string, change: ForkChange): void
}

interface MemoryRow {
  native_id: string | null
  at: string | null
  borrowed: number
}

interface PointRow extends MemoryRow {
  checkpoint: string
  alone: number
}

const memoryOf = (row: MemoryRow): Memory => ({
  nativeId: row.native_id,
  at: row.at ?? undefined,
  borrowed: row.borrowed === 1 || undefined,
})
const rowOf = ({ nativeId, at, borrowed }: Memory): MemoryRow => ({
  native_id: nativeId,
  at: at ?? null,
  borrowed: Number(borrowed === true),
})

export function createForkTable(sql: Statements): ForkTable {
  return {
    history(session) {
      const points = sql.all<PointRow>('SELECT * FROM fork_points WHERE session = ? ORDER BY rowid', session)
      const ends = sql.all<{ native_id: string; at: string }>(
        'SELECT * FROM conversation_ends WHERE session = ?',
        session,
      )
      const chosen = sql.get<MemoryRow>('SELECT * FROM chosen_forks WHERE session = ?', session)
      const jumps = 'SELECT to_item AS "to", at_item AS at FROM conversation_jumps WHERE session = ? ORDER BY position'
      return {
        points: new Map(points.map((row) => [row.checkpoint, { ...memoryOf(row), alone: row.alone === 1 }])),
        ends: new Map(ends.map((row) => [row.native_id, row.at])),
        chosen: chosen && memoryOf(chosen),
        jumps: sql.all<Jump>(jumps, session),
      }
    },

    apply(session, change) {
      switch (change.type) {
        case 'point': {
          const { checkpoint, point } = change
          return sql.put('fork_points', { session, checkpoint, ...rowOf(point), alone: Number(point.alone === true) })
        }
        case 'end':
          if (change.at !== undefined)
            return sql.put('conversation_ends', { session, native_id: change.nativeId, at: change.at })
          return sql.run('DELETE FROM conversation_ends WHERE session = ? AND native_id = ?', session, change.nativeId)
        case 'chosen':
          return sql.put('chosen_forks', { session, ...rowOf(change.memory) })
        case 'left':
          for (const table of ['fork_points', 'conversation_ends', 'chosen_forks'])
            sql.run(`DELETE FROM ${table} WHERE session = ?`, session)
          return
        case 'jump':
          return sql.put('conversation_jumps', { session, to_item: change.jump.to, at_item: change.jump.at })
      }
    },
  }
}
