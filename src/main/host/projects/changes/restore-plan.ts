import type { ChangedFile } from '#core/changes/changes.ts'
import type { Checkpoint } from '../git/checkpoints.ts'
import { compareSnapshots } from '../git/compare.ts'
import { withIncomingCommits } from '../git/incoming.ts'
import { type DeepSnapshot, takeDeepSnapshot, withSubmoduleFiles } from '../git/nested.ts'
import { findObstacle } from '../git/obstacles.ts'
import { unwatchedFiles } from '../git/put-back.ts'
import type { Repository } from '../git/repository.ts'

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
  return { ...comparison, files, paths: files.map(({ path }) => path) }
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
