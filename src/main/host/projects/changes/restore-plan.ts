import type { ChangedFile } from '#core/changes/changes.ts'
import type { Revert } from '#core/contract/changes.ts'
import type { Checkpoint } from '../git/checkpoints.ts'
import { compareSnapshots, withLfsSizes } from '../git/compare.ts'
import { withIncomingCommits } from '../git/incoming.ts'
import { type DeepSnapshot, takeDeepSnapshot, withSubmoduleFiles } from '../git/nested.ts'
import { findObstacle } from '../git/obstacles.ts'
import { putBack, unwatchedFiles } from '../git/put-back.ts'
import type { Repository } from '../git/repository.ts'
import { prepareHunkRevert } from './revert-hunk.ts'
import { changedMeanwhile } from './wording.ts'

/** A checkpoint and the folder as it is now, ready to be compared. */
export interface Comparison {
  target: Checkpoint
  now: DeepSnapshot
  /** Commits from elsewhere have changed files since, and `target` has those changes too. */
  hasIncoming: boolean
}

export interface RestorePlan extends Comparison {
  files: ChangedFile[]
  paths: string[]
  /** Changes the files. */
  write(): Promise<void>
}

export async function compareWithCheckpoint(repository: Repository, checkpoint: Checkpoint): Promise<Comparison> {
  const now = await takeDeepSnapshot(repository)
  // An undo gives back exactly what was overwritten.
  const moved = checkpoint.overwritten ? checkpoint : await withIncomingCommits(repository, checkpoint, now)
  return { target: await withSubmoduleFiles(repository, moved, now), now, hasIncoming: moved.tree !== checkpoint.tree }
}

/** Works out what going back to a checkpoint would write and delete, in the whole folder or of some files. */
export async function planRestore(
  repository: Repository,
  checkpoint: Checkpoint,
  only = checkpoint.overwritten,
): Promise<RestorePlan> {
  const comparison = await compareWithCheckpoint(repository, checkpoint)
  const wanted = only && new Set(only)
  const unwatched = await unwatchedFiles(comparison.now)
  const changed = await compareSnapshots(repository, comparison.target, comparison.now)
  const files = withoutGitlinks(changed).filter(({ path }) => (!wanted || wanted.has(path)) && !unwatched.has(path))
  const obstacle = await findObstacle(repository.folder, files)
  if (obstacle) throw new Error(`${obstacle} is in the way and would be lost. Move it, then try again.`)
  const write = () => putBack(repository, comparison.target, comparison.now, files)
  return { ...comparison, files, paths: files.map(({ path }) => path), write }
}

/** Works out a revert, and throws if the file's change is no longer the one that the user saw. */
export async function planRevert(repository: Repository, start: Checkpoint, revert: Revert): Promise<RestorePlan> {
  const { path, renamedFrom = path, seen } = revert
  const plan = await planRestore(repository, start, [path, renamedFrom])
  if (!seen) return plan
  const { before } = plan.files.find((file) => file.path === renamedFrom) ?? {}
  const { after } = plan.files.find((file) => file.path === path) ?? {}
  if (before !== seen.before || after !== seen.after) throw new Error(changedMeanwhile(path))
  if (revert.kind === 'revert') return plan

  const [file = { path, ...seen }] = await withLfsSizes(repository.git, [{ path, ...seen }])
  return { ...plan, files: [file], paths: [path], write: await prepareHunkRevert(repository, file, revert.hunk) }
}

/** A session's changes are to files. Where a file and an empty submodule have swapped places, the file counts. */
export function withoutGitlinks(files: ChangedFile[]): ChangedFile[] {
  return files.flatMap((file) => {
    const { path, before, after, submodule, modes } = file
    if (!submodule) return [file]
    if (!modes) return []
    return [modes.before === 'submodule' ? { path, before: null, after } : { path, before, after: null }]
  })
}
