import { z } from 'zod'
import type { SessionView } from '../session/session.ts'
import type { Overlap } from '../worktrees/overlap.ts'
import { newSession, takes } from './operation.ts'

/** Git decides which names are valid. */
const branchName = z.string().min(1).max(1000)

export const worktreeOperations = {
  createWorktreeSession: takes({
    ...newSession,
    branch: branchName.optional(),
    base: branchName.optional(),
  }).gives<SessionView>(),
  listOverlaps: takes({}).gives<Overlap[]>(),
}

export interface WorktreeEvents {
  overlaps: Overlap[]
}
