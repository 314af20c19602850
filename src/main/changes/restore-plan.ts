import { readCheckpoint } from '../git/checkpoints.ts'
import { compareSnapshots } from '../git/compare.ts'
import { findObstacle } from '../git/obstacles.ts'
import { unwatchedFiles } from '../git/put-back.ts'
import type { Repository } from '../git/repository.ts'
import { takeSnapshot } from '../git/snapshot.ts'

/** Works out what going back to a checkpoint would write and delete, in the whole folder or of one file. */
export async function planRestore(repository: Repository, session: string, checkpoint?: string, onlyPath?: string) {
  if (checkpoint === undefined) throw new Error('There is no checkpoint to go back to.')
  const [target, now] = [await readCheckpoint(repository, session, checkpoint), await takeSnapshot(repository)]
  const only = onlyPath === undefined ? target.overwritten : [onlyPath]
  const wanted = only && new Set(only)
  const unwatched = await unwatchedFiles(repository)
  const changed = await compareSnapshots(repository, target, now)
  const files = changed.filter(({ path }) => (!wanted || wanted.has(path)) && !unwatched.has(path))
  const obstacle = await findObstacle(repository.folder, files)
  if (obstacle) throw new Error(`${obstacle} is in the way and would be lost. Move it, then try again.`)
  return { target, now, files, paths: files.map(({ path }) => path) }
}
