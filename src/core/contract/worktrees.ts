import type { SessionView } from '../session/session.ts'
import type { Overlap } from '../worktrees/overlap.ts'
import { id, path, takes } from './operation.ts'

export const worktreeOperations = {
  createWorktreeSession: takes({ agent: id, folder: path }).gives<SessionView>(),
  listOverlaps: takes({}).gives<Overlap[]>(),
}

export interface WorktreeEvents {
  overlaps: Overlap[]
}
