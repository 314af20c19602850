import type { Places, ProjectDefaults } from '#core/project.ts'

/** Where a new session works. */
export type Place =
  | { kind: 'checkout' }
  | { kind: 'new-worktree' }
  /** In a new worktree, on a branch that is there already. */
  | { kind: 'branch'; branch: string }
  /** A worktree that is there already. */
  | { kind: 'workspace'; folder: string }

export const makesWorktree = ({ kind }: Place): boolean => kind === 'new-worktree' || kind === 'branch'

export function defaultPlace({ branches }: Places, { inWorktree }: ProjectDefaults): Place {
  return inWorktree && branches.length > 0 ? { kind: 'new-worktree' } : { kind: 'checkout' }
}

/** The branch that a worktree starts from and merges into. One that has been deleted since it was chosen is passed over. */
export function baseOf({ branches, current }: Places, { base }: ProjectDefaults): string | undefined {
  return branches.some(({ name }) => name === base) ? base : (current ?? branches[0]?.name)
}
