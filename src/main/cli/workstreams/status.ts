import { specIdsOf } from '#core/workstreams/batch.ts'
import { present } from '#core/workstreams/present.ts'
import { afterRestart } from '#core/workstreams/schedule.ts'
import { describeProblem } from '#core/workstreams/spec.ts'
import type { Environment } from '../../host/processes/environment.ts'
import { readCommands } from '../../host/projects/commands.ts'
import { createGitRunner } from '../../host/projects/git/git-runner.ts'
import { checkPatterns } from '../../host/workstreams/preparation.ts'
import { readSpecs } from '../../host/workstreams/read-specs.ts'
import type { SpecsLocation } from '../../host/workstreams/service.ts'
import { batchesIn, findStartingPoint, specsPath } from '../../host/workstreams/starting-point.ts'
import { findWarnings } from '../../host/workstreams/warnings.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { Paths } from '../../system/paths.ts'
import { FAILURE } from '../output.ts'
import { refuse, showWarnings } from '../refusal.ts'
import { askRunningHost } from '../running-host.ts'
import { withReader } from '../stored.ts'
import { tell } from '../terminal.ts'
import { report } from './report.ts'

/** Needs no host. If there is one, it says what is happening at this moment. */
export function status(paths: Paths, asked: SpecsLocation, json: boolean): Promise<number> {
  return withReader(paths, async (reader) => {
    const gitRunner = createGitRunner(async () => process.env as Environment)
    const start = await findStartingPoint(gitRunner, asked.folder, paths.home)
    if (!start.ok) return refuse(start.error, json)
    const { repository, base } = start.value
    const sessions = new Map(reader.sessions().map((session) => [session.id, session]))
    const all = await batchesIn(
      gitRunner,
      repository,
      reader.batches().map((batch) => afterRestart(batch, (id) => sessions.get(id))),
    )
    const batches = all.filter((batch) => batch.specsFolder && batch.base === base)
    const named = await findFolder(specsPath(asked, repository), paths.home)
    const batch =
      batches.find((each) => named.ok && each.specsFolder === named.value) ??
      (asked.specs === undefined ? batches.at(-1) : undefined)

    if (!batch && !named.ok) return refuse(named.error, json)
    const specsFolder = batch?.specsFolder ?? (named.ok ? named.value : '')
    const read = await readSpecs(specsFolder, specIdsOf(batch))
    if (!batch && !read.ok) return refuse(read.error, json)
    const { specs = [], problems = [] } = read.ok ? read.value : {}
    for (const problem of problems) tell(describeProblem(problem))
    if (read.ok) showWarnings(await findWarnings(gitRunner, read.value, batch))
    const git = gitRunner.at(repository)
    showWarnings((await checkPatterns(git, (await readCommands(git)).copy)).warnings)

    const requests = reader.pullRequests()
    const running = batch && (await askRunningHost(paths, (client) => client.call('listBatches', {})))
    const live = running?.find(({ id }) => id === batch?.id)
    const stored =
      batch &&
      present(batch, {
        stepOf: () => undefined,
        standingOf: () => undefined,
        pullRequestOf: (worktree) => requests.get(worktree),
        sessionOf: (id) => sessions.get(id),
      })
    const view = live ?? stored ?? { repository, specsFolder, base, workstreams: [] }
    const fresh = specs.filter(({ id }) => !view.workstreams.some((each) => each.id === id))
    const code = await report(view, { json, fresh })
    return problems.length > 0 ? FAILURE : code
  })
}
