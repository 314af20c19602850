import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { describeUntrusted } from '#core/trust.ts'
import {
  halted,
  isSingle,
  takeCheck,
  takeText,
  type Workstream,
  type WorkstreamEvent,
} from '#core/workstreams/batch.ts'
import { reviewPrompt } from '#core/workstreams/prompts.ts'
import { describeProblem } from '#core/workstreams/spec.ts'
import type { BatchView, CleanupReport, RunOptions, WorkstreamAction, WorkstreamView } from '#core/workstreams/view.ts'
import { createKeyedQueue } from '../../system/keyed-queue.ts'
import { createGitRunner } from '../projects/git/git-runner.ts'
import type { Trust } from '../projects/trust/trust.ts'
import { findAgent } from './agents.ts'
import type { BatchNeeds, BatchRunner } from './batch-runner.ts'
import { openBatches } from './batches.ts'
import { type CleanupNeeds, cleanUp } from './cleanup.ts'
import { makeDemo } from './demo.ts'
import { changedFiles, findWorkIn } from './diff.ts'
import { discard, findLosses } from './discard.ts'
import { type InspectNeeds, inspect } from './inspect.ts'
import { previewLanding } from './landing.ts'
import { newBatch, withSpecs } from './lay-out.ts'
import { reread } from './reread.ts'
import { restoreWorktree } from './restore.ts'
import type { SpecsLocation, Workstreams } from './service.ts'
import { type SingleSessionNeeds, startSession } from './single.ts'
import { checkIdentity } from './starting-point.ts'
import { noteCommit } from './unticked.ts'

export type { Workstreams }

const READ_ONLY = 'Nothing can be built in plan mode, which is read-only. Choose ask, edits or auto.'
const NOTHING_TO_MERGE = 'The session has changed nothing, so there is nothing to merge.'

/** Git's failures become values here. */
const guarded = <T>(work: () => Promise<Result<T>>): Promise<Result<T>> =>
  work().catch((error) => fail(messageOf(error)))

async function requestMerge(runner: BatchRunner, ids: string[], squashMessage?: string): Promise<void> {
  await reread(runner, ids, takeCheck)
  await runner.send(ids, { type: 'merge-requested', squashMessage })
}

function workstreamOf(runner: BatchRunner, id: string): Workstream {
  const workstream = runner.find(id)
  if (!workstream) throw new Error('That workstream is no longer there.')
  return workstream
}

/** What its parts need, apart from the two things that it makes for them. */
type WorkstreamsNeeds = Omit<BatchNeeds & InspectNeeds & SingleSessionNeeds & CleanupNeeds, 'gitRunner' | 'queue'> & {
  trust: Trust
}

export async function openWorkstreams(given: WorkstreamsNeeds, resources: string): Promise<Workstreams> {
  const { catalog, sessions, trust, paths } = given
  const gitRunner = createGitRunner(catalog.loginEnvironment)
  const queue = createKeyedQueue()
  const needs = { ...given, gitRunner, queue }
  const batches = await openBatches(needs)

  async function start({ folder, specs, ...chosen }: SpecsLocation & RunOptions): Promise<Result<BatchView>> {
    if (chosen.mode === 'plan') return fail(READ_ONLY)
    const found = await inspect(needs, batches.records(), { folder, specs, agent: chosen.agent })
    if (!found.ok) return found
    const { problems, repository, batch: known } = found.value
    if (problems.length > 0) return fail(['Nothing was started.', ...problems.map(describeProblem)].join('\n'))
    const agent = findAgent(catalog, chosen.agent)
    if (!agent.ok) return agent
    const identity = await checkIdentity(gitRunner, repository)
    if (!identity.ok) return identity
    const agents = [agent.value, ...found.value.specs.flatMap(({ adapter }) => adapter ?? [])]
    const untrusted = await trust.untrustedFiles(repository, agents)
    if (untrusted.length > 0) return fail(`You have not yet trusted ${repository}. ${describeUntrusted(untrusted)}`)
    // Otherwise a spec that adds a skill would stop those that follow it. Trust holds for every agent, so it is given
    // unasked only where no agent would have a file to ask about.
    const everyAgent = catalog.list().map(({ id }) => id)
    if ((await trust.untrustedFiles(repository, everyAgent)).length === 0) await trust.grant(repository, agents)

    const options = { ...chosen, agent: agent.value }
    const runner = batches.get(known ?? '') ?? batches.add(await newBatch(needs, found.value, options))
    for (const { session, landed } of runner.batch().workstreams) {
      const existing = sessions.get(session)
      if (existing.ok && !landed) existing.value.setMode(options.mode)
    }
    await runner.update(withSpecs({ ...runner.batch(), options }, found.value.specs, runner.isActive))
    return ok(runner.view())
  }

  const onBatch = <T>(id: string, work: (runner: BatchRunner) => Promise<Result<T>>) =>
    guarded(async () => {
      const runner = batches.get(id)
      return runner ? work(runner) : fail('That batch is no longer there.')
    })

  /** With no id, it is for each workstream that can take it. */
  const act = (
    action: WorkstreamAction,
    [batch, id]: [string, string?],
    perform: (runner: BatchRunner, ids: string[]) => Promise<void>,
  ) =>
    onBatch(batch, async (runner) => {
      // A retry also takes up a merge that waits, though the board offers that as a merge.
      const able = ({ can, state }: WorkstreamView) =>
        can.includes(action) || (action === 'retry' && state === 'waiting')
      const { workstreams } = runner.view()
      const ids = workstreams.filter(able).map((each) => each.id)
      if (id !== undefined && !ids.includes(id)) return fail(`There is nothing to ${action} in that workstream now.`)
      return ok(await perform(runner, id === undefined ? ids : [id]))
    })

  const filesOf = (runner: BatchRunner, id: string) => changedFiles(gitRunner, runner.batch(), workstreamOf(runner, id))

  /** Only a single session, and only before its first merge. If its diff cannot be read, the merge says why. */
  async function hasNothingToMerge(runner: BatchRunner, id: string): Promise<boolean> {
    if (!isSingle(runner.batch()) || runner.find(id)?.range) return false
    return (await filesOf(runner, id).catch(() => undefined))?.length === 0
  }

  const sessionsIn = (worktree: string) =>
    sessions.list().filter(({ workspace, archived }) => workspace === worktree && !archived)

  function singleIn(worktree: string): BatchRunner | undefined {
    const batch = batches.records().find((each) => isSingle(each) && each.workstreams[0]?.worktree === worktree)
    return batch && batches.get(batch.id)
  }

  /** A worktree can have more sessions than its own, and half of another's turn must not be committed. */
  function checkNobodyWorksIn({ worktree, session: own }: Workstream): void {
    const isInTurn = ({ id, status, agent }: SessionView) =>
      id !== own && agent !== TERMINAL && (status === 'working' || status === 'waiting')
    const busy = sessionsIn(worktree).find(isInTurn)
    if (busy) throw new Error(`The session “${busy.title}” is at work in this worktree. Stop it, or let it finish.`)
  }

  async function cleanUpBatch(runner: BatchRunner): Promise<CleanupReport> {
    const report = await queue.run(runner.batch().repository, () => cleanUp(needs, runner))
    if (isSingle(runner.batch()) && report.kept.length === 0) await batches.forget(runner)
    return report
  }

  return {
    list: batches.views,
    onChange: batches.onChange,
    onRemove: batches.onRemove,
    close: batches.close,
    makeDemo: () => guarded(async () => ok(await makeDemo(gitRunner, resources, paths.data))),
    inspect: (location) => guarded(() => inspect(needs, batches.records(), location)),
    // One at a time, or two starts at once would make two batches of one folder.
    start: (request) => guarded(() => queue.run('starts', () => start(request))),
    // Likewise, or two sessions with one task would both choose the same name for their branch.
    startSession: (request) => guarded(() => queue.run('starts', () => startSession(needs, batches, request))),
    restoreWorktree: (session) => guarded(() => restoreWorktree(needs, batches, session)),
    noteCommit: (folder, unticked) => noteCommit(gitRunner, batches, folder, unticked),
    workIn: (folder) => findWorkIn(batches.records(), folder),
    stop: (...target) => act('stop', target, (runner, ids) => runner.stop(ids)),
    approve: (...target) => act('approve', target, requestMerge),

    retry: (...target) =>
      act('retry', target, async (runner, ids) => {
        await reread(runner, ids, takeText)
        await runner.send(ids, { type: 'retried' })
      }),

    reject(batch, id, comment = '') {
      const feedback = reviewPrompt(comment.trim())
      const event: WorkstreamEvent = comment.trim() ? { type: 'rejected', feedback } : halted('stopped')
      return act('reject', [batch, id], (runner, ids) => runner.send(ids, event))
    },

    update: (batch, id) =>
      act('update', [batch, id], async (runner, ids) => {
        checkNobodyWorksIn(workstreamOf(runner, id))
        await runner.send(ids, { type: 'update-requested' })
      }),

    previewMerge: (batch, id) =>
      onBatch(batch, async (runner) => ok(await previewLanding(gitRunner, runner.batch(), workstreamOf(runner, id)))),

    previewDiscard: (batch, id) =>
      onBatch(batch, async (runner) => ok(await findLosses(gitRunner, runner.batch(), workstreamOf(runner, id)))),

    discard: (batch, id, digest) =>
      onBatch(batch, async (runner) => {
        const { repository } = runner.batch()
        const { worktree } = workstreamOf(runner, id)
        const ignoredFiles = await queue.run(repository, () => discard(needs, runner, workstreamOf(runner, id), digest))
        if (isSingle(runner.batch())) await cleanUpBatch(runner)
        return ok({ removed: [{ id, worktree, ignoredFiles }], kept: [] })
      }),

    async releaseWorktree(workspace) {
      const runner = singleIn(workspace)
      const workstream = runner?.batch().workstreams[0]
      if (!runner || !workstream || sessions.get(workstream.session).ok) return
      const heir = sessionsIn(workspace).find(({ agent }) => catalog.adapterOf(agent)?.conversational)
      if (heir) return runner.save(workstream.spec.id, { session: heir.id, agent: heir.agent })
      await runner.phaseEnd(workstream.spec.id)
      if (sessionsIn(workspace).length === 0) await cleanUpBatch(runner)
    },

    async refresh(batch) {
      const ids = batch === undefined ? batches.records().map(({ id }) => id) : [batch]
      for (const id of ids) await batches.get(id)?.refresh()
    },

    isUnattended(session) {
      const isOwn = ({ session: own, sideSessions }: Workstream) => own === session || sideSessions.includes(session)
      const batch = batches.records().find(({ workstreams }) => workstreams.some(isOwn))
      if (!batch) return false
      const isSide = !batch.workstreams.some((each) => each.session === session)
      return isSide || (!isSingle(batch) && !batch.options.review)
    },

    onMerged(listener) {
      const merged = new Set<string>()
      return batches.onChange(({ workstreams }) => {
        for (const { worktree, state } of workstreams) {
          if (worktree === undefined) continue
          if (state === 'merged' && !merged.has(worktree)) for (const { id } of sessionsIn(worktree)) listener(id)
          if (state === 'merged') merged.add(worktree)
          else merged.delete(worktree)
        }
      })
    },

    merge: (batch, id, squashMessage) =>
      act('merge', [batch, id], async (runner, ids) => {
        checkNobodyWorksIn(workstreamOf(runner, id))
        if (await hasNothingToMerge(runner, id)) throw new Error(NOTHING_TO_MERGE)
        await requestMerge(runner, ids, squashMessage)
      }),

    cleanup: (batch) => onBatch(batch, async (runner) => ok(await cleanUpBatch(runner))),
  }
}
