import { fail, ok, type Result } from '#core/result.ts'
import { type Batch, specIdsOf, type Workstream } from '#core/workstreams/batch.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { Paths } from '../../system/paths.ts'
import type { Addons } from '../agents/addons/addons.ts'
import { readCommands } from '../projects/commands.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import type { Store } from '../store/store.ts'
import { type AgentNeeds, checkAgents, findAgent } from './agents.ts'
import { inAcceptedOrder } from './plan/saved.ts'
import { checkPatterns } from './preparation.ts'
import { readSpecs } from './read-specs.ts'
import type { SpecsLocation } from './service.ts'
import { batchesIn, findStartingPoint, specsPath } from './starting-point.ts'
import { findWarnings } from './warnings.ts'

export interface InspectNeeds extends AgentNeeds {
  store: Store
  addons: Addons
  gitRunner: GitRunner
  paths: Paths
}

const isUnfinished = ({ landed, retired, phase }: Workstream) => !retired && (!landed || phase === 'published')

export async function inspect(
  needs: InspectNeeds,
  batches: Batch[],
  request: SpecsLocation & { agent?: string },
): Promise<Result<Inspection>> {
  const { store, addons, catalog, gitRunner, paths } = needs
  const start = await findStartingPoint(gitRunner, request.folder, paths.home)
  if (!start.ok) return start
  const { repository, base } = start.value
  const folder = await findFolder(specsPath(request, repository), paths.home)
  if (!folder.ok) return fail(`${folder.error} It should hold a Markdown file for each piece of work.`)
  const batch = (await batchesIn(gitRunner, repository, batches)).find(
    (each) => each.specsFolder === folder.value && each.base === base,
  )
  const read = await readSpecs(folder.value, specIdsOf(batch))
  if (!read.ok) return read

  await addons.catchUp()
  const agent = request.agent === undefined ? undefined : findAgent(catalog, request.agent)
  if (agent && !agent.ok) return agent
  const ordered = await inAcceptedOrder(store, folder.value, read.value.specs)
  const { specs, problems } = checkAgents(needs, ordered, agent?.value)
  const done = new Set(batch?.workstreams.filter(({ landed }) => landed).map(({ spec }) => spec.file))
  const preparation = await readCommands(gitRunner.at(repository))
  const copy = await checkPatterns(gitRunner.at(repository), preparation.copy)
  return ok({
    specs,
    problems: [...read.value.problems, ...problems.filter(({ file }) => !done.has(file))],
    warnings: [...(await findWarnings(gitRunner, read.value, batch)), ...copy.warnings],
    repository,
    specsFolder: folder.value,
    base,
    preparation,
    copiedPatterns: copy.matching,
    batch: batch?.id,
    unfinished: batch?.workstreams.some(isUnfinished) ? batch.options : undefined,
  })
}
