import type { ChangedFile, Texts } from '#core/changes/changes.ts'
import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import type { DiffSize } from '#core/workstreams/view.ts'
import { describeChanges } from '../projects/git/compare.ts'
import { ask } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { takeDeepSnapshot, withSubmoduleFiles } from '../projects/git/nested.ts'
import { withScratchObjects } from '../projects/git/object-folders.ts'
import type { Repository } from '../projects/git/repository.ts'
import { readTexts } from '../projects/git/texts.ts'
import { isCheckout } from './worktree.ts'

const asSnapshot = (tree: string) => ({ tree, leftOut: [] })

export function changedBetween(
  gitRunner: GitRunner,
  batch: Batch,
  { from, to }: { from: string; to: string },
): Promise<ChangedFile[]> {
  return describeChanges({ git: gitRunner.at(batch.repository) }, asSnapshot(from), asSnapshot(to))
}

/** What a commit would bring to the base. */
export async function changedUpTo(gitRunner: GitRunner, batch: Batch, to: string): Promise<ChangedFile[]> {
  const from = await ask(gitRunner.at(batch.repository), 'merge-base', `refs/heads/${batch.base}`, to)
  return from ? changedBetween(gitRunner, batch, { from, to }) : []
}

async function changedInWorktree(repository: Repository, batch: Batch, workstream: Workstream): Promise<ChangedFile[]> {
  const from = await ask(repository.git, 'merge-base', `refs/heads/${batch.base}`, 'HEAD')
  if (!from) return []
  const now = await takeDeepSnapshot(repository)
  const base = await withSubmoduleFiles(repository, asSnapshot(from), now)
  const leftOut = [...workstream.copied, ...(workstream.unticked ?? []).filter((path) => now.uncommitted.has(path))]
  const files = await describeChanges(repository, base, { tree: now.tree, leftOut })
  // A gitlink that is gone from the tree because its files are in it is no change.
  const shown = files.filter(({ path, after }) => after !== null || !now.gitlinks.includes(path))
  // A snapshot leaves large new files out, but a merge takes them.
  const large = now.large.filter((path) => !leftOut.includes(path))
  return [...shown, ...large.map((path) => ({ path, before: null, after: null }))]
}

/** Lends a workstream's changes, and a repository that can read them for as long as `use` runs. */
async function withChanges<T>(
  gitRunner: GitRunner,
  batch: Batch,
  workstream: Workstream,
  use: (files: ChangedFile[], repository: Repository) => T | Promise<T>,
): Promise<T> {
  const { phase, range, worktree, checkout, branch } = workstream
  const merged = phase === 'merged' ? range : undefined
  if (!merged && checkout !== 'none' && isCheckout(worktree)) {
    return withScratchObjects(await gitRunner.open(worktree), [], async (repository) =>
      use(await changedInWorktree(repository, batch, workstream), repository),
    )
  }
  const files = merged
    ? changedBetween(gitRunner, batch, merged)
    : changedUpTo(gitRunner, batch, `refs/heads/${branch}`)
  return use(await files, await gitRunner.open(batch.repository))
}

/** What a workstream would bring to its base, uncommitted work included; or what it brought. */
export const changedFiles = (gitRunner: GitRunner, batch: Batch, workstream: Workstream): Promise<ChangedFile[]> =>
  withChanges(gitRunner, batch, workstream, (files) => files)

/** Both sides of one of those files. */
export const changedTexts = (
  gitRunner: GitRunner,
  batch: Batch,
  workstream: Workstream,
  path: string,
): Promise<Texts> =>
  withChanges(gitRunner, batch, workstream, (files, repository) => readTexts(repository, files, path))

export function sizeOf(files: ChangedFile[]): DiffSize {
  const sum = (side: 'added' | 'removed') => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0)
  return { files: files.length, added: sum('added'), removed: sum('removed') }
}
