export const worktreeOperations = {}

export type WorktreeEvents = Record<never, never>
