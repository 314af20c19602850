import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import { UNASKED } from '../projects/forge/credentials.ts'
import type { PullRequests } from '../projects/forge/pull-requests.ts'
import { fetchRef } from '../projects/forge/push.ts'
import { ask, commitOf, type Git } from '../projects/git/git.ts'
import { type GitRunner, isAncestor } from '../projects/git/git-runner.ts'
import { changedPaths, isAbsorbedBy } from './squashed.ts'

/** The tips of a base branch and of its upstream, where a pull request lands first. */
export async function baseTips(git: Git, base: string): Promise<string[]> {
  const tips = await Promise.all([commitOf(git, `refs/heads/${base}`), commitOf(git, `${base}@{upstream}`)])
  return [...new Set(tips.filter((tip) => tip !== undefined))]
}

/** Whether a commit's work is in a base branch or its upstream: merged, squashed or rebased into it. */
export async function isInBase(gitRunner: GitRunner, top: string, base: string, tip: string): Promise<boolean> {
  const git = gitRunner.at(top)
  for (const baseTip of await baseTips(git, base)) {
    if (await isAncestor(git, tip, baseTip)) return true
    if (await isAbsorbedBy(gitRunner, top, baseTip, tip)) return true
  }
  return false
}

export interface MergedNeeds {
  gitRunner: GitRunner
  pullRequests: PullRequests
}

/** As `isInBase`. The forge's word that a request was merged counts too, for the commits that the request had. */
export async function isMerged(
  { gitRunner, pullRequests }: MergedNeeds,
  batch: Batch,
  { worktree }: Workstream,
  tip: string,
): Promise<boolean> {
  const git = gitRunner.at(batch.repository)
  const request = pullRequests.followed.get(worktree)
  // One that was merged into another spec's branch has not reached the base by that.
  if (request?.state === 'merged' && !batch.workstreams.some(({ branch }) => branch === request.base)) {
    const { head, remote, number } = request
    // Someone else may have pushed its last commit.
    const isKnown = (await commitOf(git, head)) !== undefined
    if (!isKnown) await fetchRef(git, UNASKED, remote, pullRequests.forge.headRef(number)).catch(() => {})
    if (await isAncestor(git, tip, head)) return true
  }
  return isInBase(gitRunner, batch.repository, batch.base, tip)
}

/** Whether a commit's files are just those of the newest commit that it shares with the base, as after a squash. */
export async function bringsNothing(git: Git, base: string, tip: string): Promise<boolean> {
  const from = await ask(git, 'merge-base', `refs/heads/${base}`, tip)
  return from !== undefined && (await changedPaths(git, from, tip)).length === 0
}
