import PQueue from 'p-queue'
import type { Finding, ImportProgress, ImportReport } from '#core/contract/history.ts'
import { messageOf } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import { isWithin } from '../../../system/files/folder.ts'
import { describeImport, type ImportContext, importConversation } from './conversation.ts'
import { findCandidates, type GivenPath, sizesOf } from './discover.ts'
import { type AgentHome, findHomes, type HomeNeeds, type HomeVariables } from './homes.ts'
import type { ImportTarget } from './import-target.ts'
import { newestFirst } from './order.ts'
import { createProgress, type Progress } from './progress.ts'
import { addFinding, emptyReport } from './report.ts'
import type { Candidate } from './source.ts'
import { NO_HISTORY } from './sources.ts'
import { findUnchanged } from './stamps.ts'
import { type Refusal, survey } from './survey.ts'

const OF_SUBAGENT = 'This is a subagent’s file. Import its conversation, which brings it along.'

interface Job extends ImportContext {
  report: ImportReport
  progress: Progress
  /** The paths are the agents' own, where it is no mistake that there is nothing. */
  atHome: boolean
  homes: AgentHome[]
}

/** Gives the reason, if it is no conversation. */
async function importCandidate(candidate: Candidate, job: Job): Promise<Refusal | undefined> {
  const { path } = candidate
  const same = await findUnchanged(job.store, candidate)
  const session = same && job.sessions.get(same.session)
  if (same && session?.ok) {
    job.report.sessions.push(
      describeImport(session.value, { path, status: 'unchanged', added: 0, known: same.records }),
    )
    return undefined
  }
  const found = await survey(candidate, job.signal)
  if (!found.ok) return found.error
  const isOwnHome = ({ agent, home }: AgentHome) => agent === found.value.source.agent && isWithin(home, path)
  const home = job.homes.findLast(isOwnHome)
  const placed = { ...found.value, account: home?.account, isInAgentsFolder: home !== undefined }
  const imported = await importConversation(placed, job)
  if (!imported.ok) job.onFinding({ path, message: imported.error })
  else if (imported.value) job.report.sessions.push(imported.value)
  else return {}
  return undefined
}

/** What came of the candidates in one given path. */
interface Tally {
  path: string
  unsupported: Set<string>
  isReported: boolean
  /** Why the path itself is no conversation. */
  own: Refusal
}

function count(tally: Tally, candidate: Candidate, refusal: Refusal | undefined, { onFinding }: Job): void {
  if (!refusal) tally.isReported = true
  else if (refusal.unsupported) tally.unsupported.add(refusal.unsupported)
  else if (candidate.path === tally.path) tally.own = refusal
  else if (refusal.damage && !refusal.isEmpty) onFinding(refusal.damage)
}

/** A folder holds all sorts of files, so a sound one that is not history gets a word only if nothing else is found. */
function conclude({ path, unsupported, isReported, own }: Tally, { onFinding, atHome }: Job): void {
  for (const name of unsupported) onFinding({ path, message: `This holds ${name}, which is not supported.` })
  if (isReported || unsupported.size > 0 || atHome) return
  if (own.damage) onFinding(own.damage)
  if (!own.damage || own.damage.line !== undefined)
    onFinding({ path, message: own.ofSubagent ? OF_SUBAGENT : NO_HISTORY })
}

async function importGivenPaths(givenPaths: GivenPath[], job: Job): Promise<void> {
  const { signal, onFinding, progress } = job
  const tallies: Tally[] = []
  const found: { candidate: Candidate; tally: Tally }[] = []
  for (const { path, candidates } of givenPaths) {
    const tally: Tally = { path, unsupported: new Set(), isReported: false, own: {} }
    tallies.push(tally)
    for (const candidate of candidates) {
      if ('files' in candidate) found.push({ candidate, tally })
      else {
        onFinding(candidate)
        tally.isReported ||= candidate.path === path
      }
    }
  }

  const ordered = await newestFirst(found)
  progress.plan(await sizesOf(ordered.map(({ candidate }) => candidate)))
  for (const { candidate, tally } of ordered) {
    if (signal.aborted) return
    const refusal = await importCandidate(candidate, job).catch((error) =>
      onFinding({ path: candidate.path, message: `The import failed (${messageOf(error)}).` }),
    )
    if (signal.aborted) return
    progress.endFile()
    count(tally, candidate, refusal ?? undefined, job)
  }
  if (!signal.aborted) for (const tally of tallies) conclude(tally, job)
}

export interface Importer {
  /**
   * Takes absolute paths; with none, it looks where the agents keep their history. When the signal aborts, it stops
   * after the batch in hand, and what is stored stays.
   */
  run(paths: string[], signal: AbortSignal, homes?: HomeVariables): Promise<ImportReport>
  /** Stops the import that is under way, whoever asked for it. */
  cancel(): void
  onProgress(listener: (progress: ImportProgress) => void): () => void
  onFinish(listener: (report: ImportReport) => void): () => void
  /** Call it before the store closes. */
  close(): Promise<void>
}

/** Imports take turns, so that two of the same conversation cannot both find it new. */
export function createImporter(needs: ImportTarget & HomeNeeds): Importer {
  const { store, sessions } = needs
  const closing = new AbortController()
  const progressed = createSignal<ImportProgress>()
  const finished = createSignal<ImportReport>()
  let current: AbortController | undefined
  const queue = new PQueue({ concurrency: 1 })

  async function importPaths(
    given: string[],
    abandoned: AbortSignal,
    variables?: HomeVariables,
  ): Promise<ImportReport> {
    current = new AbortController()
    const signal = AbortSignal.any([abandoned, current.signal, closing.signal])
    const report = emptyReport()
    const progress = createProgress(progressed.emit)
    const onFinding = (finding: Finding) => addFinding(report, finding)
    const atHome = given.length === 0
    try {
      // Finding them takes a login shell, which named files need only if there is a second account.
      const needsHomes = atHome || Object.keys(needs.settings.current().accounts ?? {}).length > 0
      const homes = needsHomes ? await findHomes(needs, variables) : []
      const job = { store, sessions, signal, report, progress, atHome, homes, onFinding, onBytes: progress.addBytes }
      const paths = atHome ? homes.flatMap(({ folders }) => folders) : given
      await importGivenPaths(await Array.fromAsync(findCandidates(paths, signal)), job)
    } finally {
      report.interrupted = signal.aborted
      finished.emit(report)
    }
    return report
  }

  return {
    run(paths: string[], signal: AbortSignal, homes?: HomeVariables): Promise<ImportReport> {
      return queue.add(() => importPaths(paths, signal, homes))
    },

    cancel: () => current?.abort(),
    onProgress: progressed.subscribe,
    onFinish: finished.subscribe,

    async close(): Promise<void> {
      closing.abort()
      await store.unlessStalled(queue.onIdle())
    },
  }
}
