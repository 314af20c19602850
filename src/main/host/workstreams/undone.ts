import type { Batch } from '#core/workstreams/batch.ts'
import type { SpecProblem } from '#core/workstreams/spec.ts'
import { type Git, lineOf } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'

/** Those of the commits that a branch has, in two commands however many they are. */
async function heldBy(git: Git, branch: string, commits: string[]): Promise<Set<string>> {
  const linesOf = async (args: string[], lines: string[]) =>
    lineOf(await git(args, { input: lines.map((line) => `${line}\n`).join('') })).split('\n')
  // Git may have pruned one that the branch lost, and `rev-list` fails on that.
  const types = await linesOf(['cat-file', '--batch-check=%(objecttype)'], commits)
  const existing = commits.filter((_, at) => types[at] === 'commit')
  const outside = new Set(await linesOf(['rev-list', '--stdin'], [...existing, `^refs/heads/${branch}`]))
  return new Set(existing.filter((commit) => !outside.has(commit)))
}

/** Warns of merges that have left the base's history. None is made again, since a rebase looks just like an undo. */
export async function findUndone(
  gitRunner: GitRunner,
  { repository, base, workstreams }: Batch,
): Promise<SpecProblem[]> {
  const merged = workstreams.flatMap(({ phase, retired, range, spec }) =>
    phase === 'merged' && !retired && range ? [{ file: spec.file, tip: range.to }] : [],
  )
  if (merged.length === 0) return []
  const tips = merged.map(({ tip }) => tip)
  const held = await heldBy(gitRunner.at(repository), base, tips)
  const message = `It was merged, but ${base} no longer has that commit. If that is not from a rebase or a squash, rename the spec to build it again.`
  return merged.filter(({ tip }) => !held.has(tip)).map(({ file }) => ({ file, message }))
}
