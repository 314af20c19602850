import { relative } from 'node:path'
import { isWithin } from '../files/folder.ts'
import { changedFiles, sizeOf } from './diff.ts'
import type { Jobs } from './jobs.ts'
import type { Yard } from './step.ts'

/** Records which files of a folder the user left out of a commit, if the folder is in a workstream's worktree. */
export async function noteCommit({ gits }: Yard, jobs: Jobs, folder: string, names: string[]): Promise<void> {
  for (const job of jobs.records()) {
    const workstream = job.workstreams.find(({ worktree }) => isWithin(worktree, folder))
    const runner = jobs.get(job.id)
    if (!workstream || !runner) continue
    const way = relative(workstream.worktree, folder).replaceAll('\\', '/')
    const prefix = way === '' ? '' : `${way}/`
    const elsewhere = (workstream.unticked ?? []).filter((path) => !path.startsWith(prefix))
    const unticked = [...elsewhere, ...names.map((name) => prefix + name)]
    // A commit after the merge is more to merge.
    const phase = workstream.phase === 'merged' ? 'open' : workstream.phase
    await runner.save(workstream.spec.id, { unticked, phase })
    const diff = await changedFiles(gits, job, { ...workstream, unticked, phase }).then(sizeOf, () => workstream.diff)
    await runner.save(workstream.spec.id, { diff })
  }
}
