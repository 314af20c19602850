import { present } from '#core/workstreams/present.ts'
import { describeProblem } from '#core/workstreams/spec.ts'
import { findFolder } from '../../files/folder.ts'
import type { Paths } from '../../paths.ts'
import type { Environment } from '../../processes/environment.ts'
import { createGits } from '../../workstreams/gits.ts'
import { loadJobs } from '../../workstreams/job-store.ts'
import { findPlace, jobsIn, specsPath } from '../../workstreams/place.ts'
import { checkPatterns, readPreparation } from '../../workstreams/preparation.ts'
import { readSpecs } from '../../workstreams/read-specs.ts'
import type { SpecsPlace } from '../../workstreams/service.ts'
import { findWarnings } from '../../workstreams/warnings.ts'
import { FAILURE } from '../output.ts'
import { withReader } from '../stored.ts'
import { refuse, showWarnings } from './checked.ts'
import { callOther } from './owner.ts'
import { report } from './report.ts'
import { tell } from './terminal.ts'

/** Needs no owner. If there is one, it says what is happening at this moment. */
export function status(paths: Paths, asked: SpecsPlace, json: boolean): Promise<number> {
  return withReader(paths, async (reader) => {
    const gits = createGits(async () => process.env as Environment)
    const place = await findPlace(gits, asked.folder, paths.home)
    if (!place.ok) return refuse(place.error, json)
    const { repository, base } = place.value
    const all = await jobsIn(gits, repository, await loadJobs(async (key) => reader.state(key)))
    const jobs = all.filter((job) => job.specsFolder && job.base === base)
    const named = await findFolder(specsPath(asked, repository), paths.home)
    const job =
      jobs.find((each) => named.ok && each.specsFolder === named.value) ??
      (asked.specs === undefined ? jobs.at(-1) : undefined)

    if (!job && !named.ok) return refuse(named.error, json)
    const specsFolder = job?.specsFolder ?? (named.ok ? named.value : '')
    const read = await readSpecs(specsFolder)
    if (!job && !read.ok) return refuse(read.error, json)
    const { specs = [], problems = [] } = read.ok ? read.value : {}
    for (const problem of problems) tell(describeProblem(problem))
    if (read.ok) showWarnings(await findWarnings(gits, read.value, job))
    const git = gits.at(repository)
    showWarnings((await checkPatterns(git, (await readPreparation(git)).copy)).warnings)

    const sessions = new Map(reader.sessions().map((session) => [session.id, session]))
    const live = job && (await callOther(paths)('watchJob', { job: job.id }))
    const stored = job && present(job, { stepOf: () => undefined, sessionOf: (id) => sessions.get(id) })
    const view = (live?.ok && live.value.view) || stored || { repository, specsFolder, base, workstreams: [] }
    const fresh = specs.filter(({ id }) => !view.workstreams.some((each) => each.id === id))
    const code = await report(view, { json, fresh })
    return problems.length > 0 ? FAILURE : code
  })
}
