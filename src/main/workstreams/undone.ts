import type { Job } from '#core/workstreams/job.ts'
import type { SpecProblem } from '#core/workstreams/spec.ts'
import { type Gits, isAncestor } from './gits.ts'

/** Warns of merges that have left the base's history. None is made again, since a rebase looks just like an undo. */
export async function findUndone(gits: Gits, { repository, base, workstreams }: Job): Promise<SpecProblem[]> {
  const message = `It was merged, but ${base} no longer has that commit. If that is not from a rebase or a squash, rename the spec to build it again.`
  const undone: SpecProblem[] = []
  for (const { phase, retired, range, spec } of workstreams) {
    if (phase !== 'merged' || retired || !range) continue
    if (!(await isAncestor(gits.at(repository), range.to, `refs/heads/${base}`)))
      undone.push({ file: spec.file, message })
  }
  return undone
}
