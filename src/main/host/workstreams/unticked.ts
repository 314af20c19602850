import { relative } from 'node:path'
import { sizeOf } from '#core/changes/size.ts'
import { isWithin } from '../../system/files/folder.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import type { Batches } from './batches.ts'
import { changedFiles } from './diff.ts'

/** Records which files of a folder the user left out of a commit, if the folder is in a workstream's worktree. */
export async function noteCommit(
  gitRunner: GitRunner,
  batches: Batches,
  folder: string,
  names: string[],
): Promise<void> {
  for (const batch of batches.records()) {
    const workstream = batch.workstreams.find(({ worktree }) => isWithin(worktree, folder))
    const runner = batches.get(batch.id)
    if (!workstream || !runner) continue
    const way = relative(workstream.worktree, folder).replaceAll('\\', '/')
    const prefix = way === '' ? '' : `${way}/`
    const elsewhere = (workstream.unticked ?? []).filter((path) => !path.startsWith(prefix))
    const unticked = [...elsewhere, ...names.map((name) => prefix + name)]
    // A commit after the merge is more to merge.
    const phase = workstream.phase === 'merged' ? 'open' : workstream.phase
    await runner.save(workstream.spec.id, { unticked, phase })
    const diff = await changedFiles(gitRunner, batch, { ...workstream, unticked, phase }).then(
      sizeOf,
      () => workstream.diff,
    )
    await runner.save(workstream.spec.id, { diff })
  }
}
