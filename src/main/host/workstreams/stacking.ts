import { parseName } from '#core/forge/addresses.ts'
import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import type { PullRequests } from '../projects/forge/pull-requests.ts'
import { fetchRef } from '../projects/forge/push.ts'
import { ask } from '../projects/git/git.ts'
import { isAncestor } from '../projects/git/git-runner.ts'
import type { Step } from './step.ts'
import { nameFiles, unmergedFiles } from './worktree.ts'

function dependenciesOf({ batch, workstream }: Step): Workstream[] {
  const { dependsOn } = workstream().spec
  return batch().workstreams.filter(({ spec, retired }) => dependsOn.includes(spec.id) && !retired)
}

/**
 * Gives a new worktree the work that its spec depends on. With pull requests, the local base never gets that: it is on
 * the other specs' branches, or on the remote once their requests are merged. The request is stacked on the last branch.
 */
export async function stackOnDependencies(step: Step): Promise<void> {
  const { pullRequests, gitRunner } = step
  const git = gitRunner.at(step.workstream().worktree)
  const { published = [], merged = [] } = Object.groupBy(dependenciesOf(step), ({ phase }) =>
    phase === 'merged' ? 'merged' : 'published',
  )
  const sources = published.toReversed().map(({ branch }) => `refs/heads/${branch}`)
  if (merged.length > 0) {
    const base = await pullRequests.baseRemote(step.batch().repository, step.batch().base)
    if (base !== undefined)
      sources.push(await fetchRef(git, pullRequests.credentials, base, `refs/heads/${step.batch().base}`))
  }

  for (const source of sources) {
    if (await isAncestor(git, source, 'HEAD')) continue
    const message = 'Bring in the work that this depends on'
    await git([
      'merge',
      '--quiet',
      '--ff',
      '--no-squash',
      '--commit',
      '--no-verify-signatures',
      '--message',
      message,
      source,
    ]).catch(async (error) => {
      const files = await unmergedFiles(git)
      await ask(git, 'merge', '--abort')
      if (files.length === 0) throw error
      throw new Error(
        `The specs that it depends on conflict in ${nameFiles(files)}. Merge one of their requests, update the other, then retry.`,
      )
    })
  }
  const start = await ask(git, 'rev-parse', 'HEAD')
  const last = published.at(-1)?.branch
  // A request's base must be a branch of the repository that it is opened in, and a fork's is not.
  const canStack = last !== undefined && (await pullRequests.goesToTarget(step.batch().repository, last))
  await step.save({ start, stackedOn: canStack ? last : undefined })
}

/** A forge leaves a stacked request on the branch below it even once that is merged, where merging it would reach nothing. */
export async function restack(pullRequests: PullRequests, { workstreams }: Batch): Promise<void> {
  const requests = workstreams.flatMap(({ worktree }) => pullRequests.followed.get(worktree) ?? [])
  for (const { state, base, repository, number } of requests) {
    const below = requests.find(({ branch }) => branch === base)
    if (state !== 'open' || below?.state !== 'merged') continue
    const moved = await pullRequests.forge.retarget(parseName(repository), number, below.base)
    if (moved.ok) await pullRequests.poll(repository)
  }
}
