import { z } from 'zod'
import type { SessionView } from '../session/session.ts'
import type { Overlap } from '../worktrees/overlap.ts'
import { branchName, commit, label, newSession, takes } from './operation.ts'

export const worktreeOperations = {
  createWorktreeSession: takes({
    ...newSession,
    branch: branchName.optional(),
    /** A branch that is there already, in place of a new one. */
    existing: branchName.optional(),
    /** Works on this request's branch. `head` is from `findOnForge`, and a stranger's branch needs `consent`. */
    pullRequest: z
      .strictObject({ reference: label, head: commit, consent: z.strictObject({ setup: z.boolean() }).optional() })
      .optional(),
    base: branchName.optional(),
  }).gives<SessionView>(),
  listOverlaps: takes({}).gives<Overlap[]>(),
}

export interface WorktreeEvents {
  overlaps: Overlap[]
}
