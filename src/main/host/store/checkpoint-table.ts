import { listIn, type Statements } from './statements.ts'

export interface CheckpointEntry {
  id: string
  /** It was taken before a prompt or after a move, and not to undo a rewind. */
  isTurn: boolean
  /** Where it was taken. Without it, in the folder where the session began. */
  folder?: string
}

export interface LedgerState {
  /** Set once the session may have checkpoints, so that they can be found after it or its folder is deleted. */
  gitFolder?: string
  /** The folder in which the session began, once it has left it. */
  firstFolder?: string
  /** The last prompt has no checkpoint. */
  skipped?: boolean
  /** What the agent has yet to be told. */
  untold: string[]
  /** The last warning, which is not repeated on every turn. */
  warned?: string
}

/** What is remembered of one session's checkpoints, beside the files in the repository. */
export interface Ledger extends LedgerState {
  /** Oldest first. */
  checkpoints: CheckpointEntry[]
}

/** A ledger does not go with its session: it is needed afterwards, to delete the files that it names. */
export interface CheckpointTable {
  ledger(session: string): Ledger
  saveState(session: string, state: LedgerState): void
  add(session: string, checkpoint: CheckpointEntry): void
  remove(session: string): void
  /** Every repository that may hold checkpoints. */
  gitFolders(): string[]
}

interface LedgerRow {
  session: string
  git_folder: string | null
  first_folder: string | null
  skipped: number
  untold: string
  warned: string | null
}

interface CheckpointRow {
  session: string
  id: string
  is_turn: number
  folder: string | null
}

function entryOf(row: CheckpointRow): CheckpointEntry {
  return { id: row.id, isTurn: row.is_turn === 1, folder: row.folder ?? undefined }
}

export function createCheckpointTable(sql: Statements): CheckpointTable {
  return {
    ledger(session) {
      const row = sql.get<LedgerRow>('SELECT * FROM checkpoint_ledgers WHERE session = ?', session)
      const entries = sql.all<CheckpointRow>('SELECT * FROM checkpoints WHERE session = ? ORDER BY position', session)
      return {
        gitFolder: row?.git_folder ?? undefined,
        firstFolder: row?.first_folder ?? undefined,
        skipped: row?.skipped === 1,
        untold: listIn(row?.untold ?? null) ?? [],
        warned: row?.warned ?? undefined,
        checkpoints: entries.map(entryOf),
      }
    },

    saveState(session, state) {
      sql.put<LedgerRow>('checkpoint_ledgers', {
        session,
        git_folder: state.gitFolder ?? null,
        first_folder: state.firstFolder ?? null,
        skipped: Number(state.skipped === true),
        untold: JSON.stringify(state.untold),
        warned: state.warned ?? null,
      })
    },

    add(session, { id, isTurn, folder }) {
      sql.put<CheckpointRow>('checkpoints', { session, id, is_turn: Number(isTurn), folder: folder ?? null })
    },

    remove(session) {
      sql.run('DELETE FROM checkpoints WHERE session = ?', session)
      sql.run('DELETE FROM checkpoint_ledgers WHERE session = ?', session)
    },

    gitFolders() {
      const query = 'SELECT DISTINCT git_folder FROM checkpoint_ledgers WHERE git_folder NOT NULL'
      return sql.all<{ git_folder: string }>(query).map((row) => row.git_folder)
    },
  }
}
