import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { arrange, type Placement, sameIds } from '#core/workstreams/plan.ts'
import { describeProblem, type Spec } from '#core/workstreams/spec.ts'
import { writeAtomically } from '../../../system/files/text-file.ts'

/** Writes a plan's dependencies into the specs, and gives the files that changed. A plan with a fault changes none. */
export async function writeDependencies(folder: string, specs: Spec[], plan: Placement[]): Promise<Result<string[]>> {
  const current = new Map(specs.map((spec) => [spec.id, spec]))
  const gone = plan.find(({ id }) => !current.has(id))
  if (gone) return fail(`The plan names “${gone.id}”, and the folder has no such spec. Plan again.`)
  const arranged = arrange(specs, plan)
  if (arranged.problems.length > 0) return fail(arranged.problems.map(describeProblem).join('\n'))

  // It brings in the YAML library, which a launch should not wait for.
  const { withDependencies } = await import('./frontmatter.ts')
  const edits = new Map<string, Uint8Array>()
  try {
    for (const { id, file, dependsOn } of arranged.specs) {
      if (sameIds(dependsOn, current.get(id)?.dependsOn ?? [])) continue
      const edited = withDependencies(file, await readFile(join(folder, file)), dependsOn)
      if (!edited.ok) return fail(describeProblem({ file, message: edited.error }))
      edits.set(file, edited.value)
    }
    for (const [file, bytes] of edits) await writeAtomically(join(folder, file), bytes)
  } catch (error) {
    return fail(`The plan could not be written to ${folder}: ${messageOf(error)}.`)
  }
  return ok([...edits.keys()])
}
