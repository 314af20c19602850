import { fail, ok, type Result } from '#core/result.ts'
import type { Batch } from '#core/workstreams/batch.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import { findFolder } from '../../system/files/folder.ts'
import { checkAgents, findAgent } from './agents.ts'
import { batchesIn, findPlace, specsPath } from './place.ts'
import { inAcceptedOrder } from './plan/saved.ts'
import { checkPatterns, readPreparation } from './preparation.ts'
import { readSpecs } from './read-specs.ts'
import type { SpecsPlace } from './service.ts'
import type { Yard } from './step.ts'
import { findWarnings } from './warnings.ts'

export async function inspect(
  { services, gits }: Yard,
  batches: Batch[],
  request: SpecsPlace & { agent?: string },
): Promise<Result<Inspection>> {
  const place = await findPlace(gits, request.folder, services.paths.home)
  if (!place.ok) return place
  const { repository, base } = place.value
  const folder = await findFolder(specsPath(request, repository), services.paths.home)
  if (!folder.ok) return fail(`${folder.error} It should hold a Markdown file for each piece of work.`)
  const read = await readSpecs(folder.value)
  if (!read.ok) return read

  await services.addons.catchUp()
  const agent = request.agent === undefined ? undefined : findAgent(services.catalog, request.agent)
  if (agent && !agent.ok) return agent
  const batch = (await batchesIn(gits, repository, batches)).find(
    (each) => each.specsFolder === folder.value && each.base === base,
  )
  const ordered = await inAcceptedOrder(services.store, folder.value, read.value.specs)
  const { specs, problems } = checkAgents(services, ordered, agent?.value)
  const done = new Set(batch?.workstreams.filter(({ landed }) => landed).map(({ spec }) => spec.file))
  const preparation = await readPreparation(gits.at(repository))
  const copy = await checkPatterns(gits.at(repository), preparation.copy)
  return ok({
    specs,
    problems: [...read.value.problems, ...problems.filter(({ file }) => !done.has(file))],
    warnings: [...(await findWarnings(gits, read.value, batch)), ...copy.warnings],
    repository,
    specsFolder: folder.value,
    base,
    preparation,
    copiedPatterns: copy.matching,
    batch: batch?.id,
    unfinished: batch?.workstreams.some(({ landed, retired }) => !landed && !retired) ? batch.options : undefined,
  })
}
