import { z } from 'zod'
import type { SessionView } from '../session/session.ts'
import type { Overlap } from '../worktrees/overlap.ts'
import { id, takes } from './operation.ts'

export const worktreeOperations = {
  createWorktreeSession: takes({ agent: id, folder: z.string().min(1).max(4096) }).gives<SessionView>(),
  listOverlaps: takes({}).gives<Overlap[]>(),
}

export interface WorktreeEvents {
  overlaps: Overlap[]
}
