import type { Batch } from '#core/workstreams/batch.ts'
import { withoutTicks } from '#core/workstreams/feature.ts'
import type { SpecProblem, SpecSet } from '#core/workstreams/spec.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { findUndone } from './undone.ts'

const CHANGED = 'It has changed since it was merged, and is not built twice. Put the change in a new spec.'

/** All that the user should know about a folder of specs, and that stops nothing. `batch` is its last run, if any. */
export async function findWarnings(
  gitRunner: GitRunner,
  { specs, warnings }: SpecSet,
  batch?: Batch,
): Promise<SpecProblem[]> {
  if (!batch) return warnings
  const merged = new Map(
    batch.workstreams.filter(({ landed }) => landed).map(({ spec }) => [spec.id, withoutTicks(spec.body)]),
  )
  const changed = specs.filter(({ id, body }) => merged.has(id) && merged.get(id) !== withoutTicks(body))
  const undone = await findUndone(gitRunner, batch)
  return [
    ...warnings,
    ...changed.map(({ file }) => ({ file, message: CHANGED })),
    ...undone.filter(({ file }) => specs.some((spec) => spec.file === file)),
  ]
}
