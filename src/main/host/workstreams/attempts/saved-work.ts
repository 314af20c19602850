// A discarded attempt's work is kept as a moved task's is: a commit of its files, on one of its index, on its branch's tip.
import type { Workstream } from '#core/workstreams/batch.ts'
import { ask, commitOf, type Git } from '../../projects/git/git.ts'
import type { GitRunner } from '../../projects/git/git-runner.ts'
import { commitTrees, findStuckWork, readTrees } from '../moving/pack-files.ts'
import { nameFiles } from '../worktree.ts'

const refOf = (session: string) => `refs/signalbox-discarded/${session}`

/** Changes nothing in the worktree. Throws if it holds what such commits cannot. */
export async function saveWork(gitRunner: GitRunner, repository: string, workstream: Workstream): Promise<void> {
  const { worktree, branch, copied, session } = workstream
  const git = gitRunner.at(worktree)
  const { others, conflicts, stuck } = await findStuckWork(gitRunner, repository, worktree)
  if (others.length > 0) throw new Error(others.join(' '))
  const unsavable = [...conflicts, ...stuck]
  if (unsavable.length > 0) throw new Error(`Git cannot save ${nameFiles(unsavable)}, so there would be no undoing it.`)
  const isOnBranch = (await ask(git, 'symbolic-ref', '--quiet', 'HEAD')) === `refs/heads/${branch}`
  if (!isOnBranch) throw new Error('Another branch is checked out in it.')
  const trees = await readTrees(git, worktree, copied)
  await git(['update-ref', refOf(session), await commitTrees(git, trees, 'a discarded attempt')])
}

export const findSavedWork = (git: Git, session: string): Promise<string | undefined> => commitOf(git, refOf(session))

export async function forgetSavedWork(git: Git, session: string): Promise<void> {
  await ask(git, 'update-ref', '-d', refOf(session))
}
