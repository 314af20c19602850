import { ok } from '#core/result.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { type Batch, isSingle, takeCheck, type Workstream } from '#core/workstreams/batch.ts'
import type { CleanupReport } from '#core/workstreams/view.ts'
import type { BatchActions } from './batch-actions.ts'
import type { BatchRunner } from './batch-runner.ts'
import type { Batches } from './batches.ts'
import { type CleanupNeeds, cleanUp, withoutScratch } from './cleanup.ts'
import { changedFiles } from './diff.ts'
import { discard, findLosses } from './discard.ts'
import { previewLanding } from './landing.ts'
import { reread } from './reread.ts'
import type { Finishing } from './service.ts'
import type { StepNeeds } from './step.ts'

const NOTHING_TO_MERGE = 'The session has changed nothing, so there is nothing to merge.'

async function requestMerge(runner: BatchRunner, ids: string[], squashMessage?: string): Promise<void> {
  await reread(runner, ids, takeCheck)
  await runner.send(ids, { type: 'merge-requested', squashMessage })
}

function workstreamOf(runner: BatchRunner, id: string): Workstream {
  const workstream = runner.find(id)
  if (!workstream) throw new Error('That workstream is no longer there.')
  return workstream
}

function batchOf(batches: Batches, session: string): Batch | undefined {
  const isOwn = ({ session: own, sideSessions }: Workstream) => own === session || sideSessions.includes(session)
  return batches.records().find(({ workstreams }) => workstreams.some(isOwn))
}

export function createFinishing(
  needs: CleanupNeeds & StepNeeds,
  batches: Batches,
  { act, onBatch }: BatchActions,
): Finishing {
  const { sessions, catalog, gitRunner, queue } = needs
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

  async function cleanUpBatch(
    runner: BatchRunner,
    check?: (worktree: string) => Promise<void>,
  ): Promise<CleanupReport> {
    const report = await queue.run(runner.batch().repository, () => cleanUp(needs, runner, check))
    if (isSingle(runner.batch()) && report.kept.length === 0) await batches.forget(runner)
    return report
  }

  return {
    approve: (...target) => act('approve', target, requestMerge),

    update: (batch, id) =>
      act('update', [batch, id], async (runner, ids) => {
        checkNobodyWorksIn(workstreamOf(runner, id))
        await runner.send(ids, { type: 'update-requested' })
      }),

    previewMerge: (batch, id) =>
      onBatch(batch, async (runner) => ok(await previewLanding(gitRunner, runner.batch(), workstreamOf(runner, id)))),

    previewDiscard: (batch, id) =>
      onBatch(batch, async (runner) => ok(await findLosses(needs, runner.batch(), workstreamOf(runner, id)))),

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
      if (!runner || !workstream || sessions.get(workstream.session).ok) return undefined
      const heir = sessionsIn(workspace).find(({ agent }) => catalog.adapterOf(agent)?.conversational)
      if (heir) {
        await runner.save(workstream.spec.id, { session: heir.id, agent: heir.agent })
        return undefined
      }
      await runner.phaseEnd(workstream.spec.id)
      return sessionsIn(workspace).length === 0 ? withoutScratch(await cleanUpBatch(runner)) : undefined
    },

    async refresh(batch) {
      const ids = batch === undefined ? batches.records().map(({ id }) => id) : [batch]
      for (const id of ids) await batches.get(id)?.refresh()
    },

    buildsSpec(session) {
      const batch = batchOf(batches, session)
      return batch?.specsFolder !== undefined && batch.workstreams.some((each) => each.session === session)
    },

    isUnattended(session) {
      const batch = batchOf(batches, session)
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

    cleanup: (batch, check) => onBatch(batch, async (runner) => ok(await cleanUpBatch(runner, check))),
  }
}
