import { specIdsOf, type Take } from '#core/workstreams/batch.ts'
import { describeProblem } from '#core/workstreams/spec.ts'
import type { BatchRunner } from './batch-runner.ts'
import { readSpecs } from './read-specs.ts'

/** Brings in what the user has mended in these workstreams' specs. Throws if one of them can no longer be read. */
export async function reread(runner: BatchRunner, ids: string[], take: Take): Promise<void> {
  const { specsFolder } = runner.batch()
  const read = specsFolder === undefined ? undefined : await readSpecs(specsFolder, specIdsOf(runner.batch()))
  if (!read?.ok) return
  const specs = read.value.specs.filter(({ id }) => ids.includes(id))
  const unread = ids.filter((id) => !specs.some((spec) => spec.id === id)).map((id) => runner.find(id)?.spec.file)
  const problems = read.value.problems.filter(({ file }) => unread.includes(file))
  if (problems.length > 0) throw new Error(problems.map(describeProblem).join('\n'))
  for (const spec of specs) {
    const workstream = runner.find(spec.id)
    if (workstream && !runner.isActive(spec.id)) await runner.save(spec.id, take(workstream, spec))
  }
}
