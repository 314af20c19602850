import { randomUUID } from 'node:crypto'
import type { InputOf } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import type { CleanupReport } from '#core/workstreams/view.ts'
import { findFolder } from '../../system/files/folder.ts'
import { createGitRunner } from '../projects/git/git-runner.ts'
import { findAgent } from '../workstreams/agents.ts'
import { withoutScratch } from '../workstreams/cleanup.ts'
import { findTop, specsPath } from '../workstreams/starting-point.ts'
import { nameFiles } from '../workstreams/worktree.ts'
import type { Clients } from './clients.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

export function workstreamHandlers(
  {
    workstreams,
    planner,
    catalog,
    addons,
    paths,
    sessions,
    store,
  }: Pick<Services, 'store' | 'workstreams' | 'planner' | 'catalog' | 'addons' | 'paths' | 'sessions'>,
  clients: Clients,
) {
  /** A batch that starts again must first have finished stopping. */
  let stopping: Promise<unknown> = Promise.resolve()

  /** With its command killed and no window, nobody would see a batch's questions or its end. */
  function stopIfUnattended(batch: string): void {
    const isRunning = workstreams.list().some(({ id, state }) => id === batch && state === 'running')
    if (isRunning && !clients.desktop) stopping = Promise.all([stopping, workstreams.stop(batch)])
  }

  /** A window knows its own edits, and holds up its own clean-ups. */
  async function checkNothingIsUnsaved(worktree: string): Promise<void> {
    for (const { id } of sessions.list().filter(({ workspace }) => workspace === worktree)) {
      const stored = await store.read('draft', id, 'unsaved-files')
      if (!stored.ok) throw new Error(stored.error)
      if (stored.value === '') continue
      const files = nameFiles(JSON.parse(stored.value))
      throw new Error(`The window has unsaved edits in ${files}. Open its Files tab, and save or discard them.`)
    }
  }

  async function cleanUpSpecs(location: InputOf<'cleanUpSpecs'>): Promise<Result<CleanupReport>> {
    const top = await findTop(createGitRunner(catalog.loginEnvironment), location.folder, paths.home)
    if (!top.ok) return top
    const { repository } = top.value
    const only =
      location.specs === undefined ? ok(undefined) : await findFolder(specsPath(location, repository), paths.home)
    if (!only.ok) return only
    const report: CleanupReport = { removed: [], kept: [] }
    for (const batch of workstreams.list()) if (batch.repository === repository) await workstreams.refresh(batch.id)
    for (const batch of workstreams.list().filter((each) => each.repository === repository)) {
      const isOfOtherSpecs = only.value !== undefined && batch.specsFolder !== only.value
      const isOpenSession = !batch.specsFolder && batch.state !== 'merged'
      if (isOfOtherSpecs || isOpenSession) continue
      const cleaned = await workstreams.cleanup(batch.id, checkNothingIsUnsaved)
      if (!cleaned.ok) return cleaned
      report.removed.push(...cleaned.value.removed)
      report.kept.push(...cleaned.value.kept)
    }
    return ok(report)
  }

  return {
    inspectSpecs: (location) => workstreams.inspect(location),
    makeDemoRepository: () => workstreams.makeDemo(),

    async startDemo() {
      const started = await workstreams.startDemo()
      if (!started.ok) return started
      return ok(started.value.map(sessions.get).flatMap((session) => (session.ok ? [session.value.view()] : [])))
    },

    latestPlan: (location) => planner.latest(location),
    planSpecs: (request, { signal }) => planner.run(request, signal),
    stopPlanning: async ({ specsFolder }) => ok(await planner.stop(specsFolder)),
    acceptPlan: ({ plan, ...location }) => planner.accept(location, plan),
    discardPlan: ({ specsFolder }) => planner.discard(specsFolder),

    listBatches: () => ok(workstreams.list()),
    stopWork: ({ batch, id }) => workstreams.stop(batch, id),
    retryWork: ({ batch, id }) => workstreams.retry(batch, id),
    approveWork: ({ batch, id }) => workstreams.approve(batch, id),
    rejectWork: ({ batch, id, comment }) => workstreams.reject(batch, id, comment),
    refreshWork: async ({ batch }) => ok(await workstreams.refresh(batch)),
    updateWork: ({ batch, id }) => workstreams.update(batch, id),
    previewMerge: ({ batch, id }) => workstreams.previewMerge(batch, id),
    mergeWork: ({ batch, id, squash }) => workstreams.merge(batch, id, squash),
    previewDiscard: ({ batch, id }) => workstreams.previewDiscard(batch, id),
    discardWork: ({ batch, id, digest }) => workstreams.discard(batch, id, digest),
    cleanUpSpecs,

    async findAgent({ agent }) {
      await addons.catchUp()
      return findAgent(catalog, agent)
    },

    async startBatch(request, { connection }) {
      await stopping
      const started = await workstreams.start(request)
      if (started.ok && connection.peer.kind === 'subcommand' && !connection.peer.isRemote) {
        const { id } = started.value
        connection.hold(`batch ${randomUUID()}`, () => stopIfUnattended(id))
      }
      return started
    },

    async cleanUpBatch({ batch }) {
      const cleaned = await workstreams.cleanup(batch)
      return cleaned.ok ? ok(withoutScratch(cleaned.value)) : cleaned
    },
  } satisfies Partial<Handlers>
}
