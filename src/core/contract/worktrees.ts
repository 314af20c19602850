import type { SessionView } from '../session/session.ts'
import type { Overlap } from '../worktrees/overlap.ts'
import { branchName, newSession, takes } from './operation.ts'

export const worktreeOperations = {
  createWorktreeSession: takes({
    ...newSession,
    branch: branchName.optional(),
    /** A branch that is there already, in place of a new one. */
    existing: branchName.optional(),
    base: branchName.optional(),
  }).gives<SessionView>(),
  listOverlaps: takes({}).gives<Overlap[]>(),
}

export interface WorktreeEvents {
  overlaps: Overlap[]
}
