import type { SessionSummary } from './session.ts'

/** Where a session works, for a list that mixes projects: the project, and the branch of a worktree. */
export function describePlace({ project, branch }: Pick<SessionSummary, 'project' | 'branch'>): string {
  return branch === null ? project.name : `${project.name} · ${branch}`
}
