import { ask, type Git, lineOf } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { findSquashPoint } from './squashed.ts'

/** Unlike `commit`, `commit-tree` signs only when it is told to. */
export async function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const signing = (await ask(git, 'config', '--type=bool', 'commit.gpgSign')) === 'true' ? ['--gpg-sign'] : []
  const lineage = parents.flatMap((parent) => ['-p', parent])
  return lineOf(await git(['commit-tree', ...signing, ...lineage, tree], { input: `${message}\n` }))
}

/**
 * What to merge a branch with. That is the base, unless it has had the branch's earlier work under other commits. Then
 * it is a commit with the base's files that descends from that work too, so that git merges only what came after.
 */
export async function baseToMergeWith(gitRunner: GitRunner, top: string, base: string, tip: string): Promise<string> {
  const point = await findSquashPoint(gitRunner, top, base, tip)
  if (!point) return base
  return commitTree(gitRunner.at(top), `${base}^{tree}`, [base, point], 'Join the work that was squashed or rebased')
}
