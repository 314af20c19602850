import type { ChangedFile } from '#core/changes/changes.ts'
import { type Batch, seenFrom, type Workstream } from '#core/workstreams/batch.ts'
import { isWithin } from '../../system/files/folder.ts'
import { asSnapshot, type BranchWork, changedSince, partingPoint } from '../projects/changes/branch.ts'
import { describeChanges } from '../projects/git/compare.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { withScratchObjects } from '../projects/git/object-folders.ts'
import { isCheckout } from './worktree.ts'

export function changedBetween(
  gitRunner: GitRunner,
  batch: Batch,
  { from, to }: { from: string; to: string },
): Promise<ChangedFile[]> {
  return describeChanges({ git: gitRunner.at(batch.repository) }, asSnapshot(from), asSnapshot(to))
}

/** What a commit would bring to the base. */
export async function changedUpTo(gitRunner: GitRunner, batch: Batch, to: string): Promise<ChangedFile[]> {
  const from = await partingPoint(gitRunner.at(batch.repository), `refs/heads/${batch.base}`, to)
  return from ? changedBetween(gitRunner, batch, { from, to }) : []
}

function branchWorkOf({ base, repository }: Batch, workstream: Workstream): BranchWork {
  const { phase, range, worktree, checkout, branch, copied, unticked = [] } = workstream
  const work = { checkout: repository, top: worktree, base, copied, unticked }
  if (phase === 'merged' && range) return { ...work, commits: { repository, ...range } }
  if (checkout !== 'none' && isCheckout(worktree)) return work
  return { ...work, commits: { repository, to: `refs/heads/${branch}` } }
}

/** The work of the workstream whose worktree holds a folder. A later one can have the worktree of an earlier one. */
export function findWorkIn(batches: Batch[], folder: string): BranchWork | undefined {
  for (const batch of batches.toSorted((a, b) => b.createdAt - a.createdAt)) {
    const workstream = batch.workstreams.find(({ worktree }) => isWithin(worktree, folder))
    if (workstream) return branchWorkOf(seenFrom(batch, workstream), workstream)
  }
  return undefined
}

/** What a workstream would bring to its base, uncommitted work included; or what it brought. `since` is its squash point. */
export async function changedFiles(
  gitRunner: GitRunner,
  batch: Batch,
  workstream: Workstream,
  since?: string,
): Promise<ChangedFile[]> {
  const work = branchWorkOf(batch, workstream)
  if (work.commits) {
    const { from = since, to } = work.commits
    return from ? changedBetween(gitRunner, batch, { from, to }) : changedUpTo(gitRunner, batch, to)
  }
  return withScratchObjects(await gitRunner.open(work.top), [], async (repository) => {
    const from = since ?? (await partingPoint(repository.git, `refs/heads/${batch.base}`, 'HEAD'))
    return from ? (await changedSince(repository, from, work)).files : []
  })
}
