import type { ChangedFile, Scope } from '#core/changes/changes.ts'
import type { Checkpoint } from '../git/checkpoints.ts'
import { describeChanges } from '../git/compare.ts'
import { commitOf, lineOf } from '../git/git.ts'
import type { DeepSnapshot } from '../git/nested.ts'
import type { Repository } from '../git/repository.ts'
import { asSnapshot, type BranchWork, changedSince, findUsualBase, partingPoint } from './branch.ts'
import { compareWithCheckpoint, withoutGitlinks } from './restore-plan.ts'

const NO_BASE = 'This branch has no base to compare with. Choose another scope.'

/** A session, and what its changes are measured by. */
export interface TrackedSession {
  id: string
  folder: string
  work?: BranchWork
}

/** Finds the checkpoint of a session's last or first prompt. */
export type FindCheckpoint = (scope: 'turn' | 'session') => Promise<Checkpoint>

export interface ScopeChanges {
  files: ChangedFile[]
  /** Missing where commits alone are compared. */
  now?: DeepSnapshot
  hasIncoming?: boolean
  /** The files whose uncommitted changes are left out, so that only what is committed of them is listed. */
  heldBack?: string[]
}

/** The folder that a scope's paths are from. A merge takes the whole worktree, wherever in it the session works. */
export function folderOfScope({ folder, work }: TrackedSession, scope: Scope): string {
  if (scope !== 'branch' || !work) return folder
  return work.commits?.repository ?? work.top
}

/** Whether a scope shows the files of the session's own folder as they are now. Only those can be put back. */
export const showsOwnFolder = (session: TrackedSession, scope: Scope): boolean =>
  folderOfScope(session, scope) === session.folder && !(scope === 'branch' && session.work?.commits)

/** The ref that the `branch` scope compares with, if there is one. */
export async function baseRefOf({ git }: Repository, { work }: TrackedSession): Promise<string | undefined> {
  return work ? `refs/heads/${work.base}` : findUsualBase(git)
}

async function branchPoint(repository: Repository, session: TrackedSession, tip = 'HEAD'): Promise<string> {
  const base = await baseRefOf(repository, session)
  const point = base && (await partingPoint(repository.git, base, tip))
  if (!point) throw new Error(NO_BASE)
  return point
}

/** Before the first commit, that is the empty tree. */
async function lastCommit({ git }: Repository): Promise<string> {
  return (await commitOf(git, 'HEAD')) ?? lineOf(await git(['mktree'], { input: '' }))
}

/** The files that a scope compares the folder with, and that a revert in it goes back to. */
export async function startOfScope(
  repository: Repository,
  session: TrackedSession,
  scope: Scope,
  findCheckpoint: FindCheckpoint,
): Promise<Checkpoint> {
  if (scope === 'turn' || scope === 'session') return findCheckpoint(scope)
  const tree = await (scope === 'branch' ? branchPoint(repository, session) : lastCommit(repository))
  return { tree, leftOut: [], originals: [] }
}

/** The repository must be that of `folderOfScope`, and come from `writingTo`. */
export async function changesInScope(
  repository: Repository,
  session: TrackedSession,
  scope: Scope,
  findCheckpoint: FindCheckpoint,
): Promise<ScopeChanges> {
  const work = scope === 'branch' ? session.work : undefined
  if (work?.commits) {
    const { to, from = await branchPoint(repository, session, to) } = work.commits
    return { files: await describeChanges(repository, asSnapshot(from), asSnapshot(to)) }
  }

  const start = await startOfScope(repository, session, scope, findCheckpoint)
  if (work) return changedSince(repository, start.tree, work)
  if (scope === 'turn' || scope === 'session') {
    const { target, now, hasIncoming } = await compareWithCheckpoint(repository, start)
    return { now, hasIncoming, files: withoutGitlinks(await describeChanges(repository, target, now)) }
  }

  const { files, now } = await changedSince(repository, start.tree, {})
  // No commit here has the files of an unrelated repository in the folder, and none would take them.
  const isForeign = ({ path }: ChangedFile) => now.untrackedRepositories.some((top) => path.startsWith(`${top}/`))
  return { now, files: files.filter((file) => !isForeign(file)) }
}
