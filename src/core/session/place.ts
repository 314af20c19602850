import { hostOf } from '../hosts.ts'
import type { Project } from '../project.ts'
import type { SessionSummary } from './session.ts'

/** A project's name, and its host's unless that is this machine. */
export function nameOnHost({ name, folder }: Project): string {
  const host = hostOf(folder)
  return host === undefined ? name : `${name} · ${host}`
}

/** Where a session works, for a list that mixes projects: the project, its host, and the branch of a worktree. */
export function describePlace({ project, branch }: Pick<SessionSummary, 'project' | 'branch'>): string {
  return branch === null ? nameOnHost(project) : `${nameOnHost(project)} · ${branch}`
}
