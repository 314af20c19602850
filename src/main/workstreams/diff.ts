import type { ChangedFile } from '#core/changes/changes.ts'
import type { Job, Workstream } from '#core/workstreams/job.ts'
import type { DiffSize } from '#core/workstreams/view.ts'
import { compareSnapshots } from '../git/compare.ts'
import { takeSnapshot } from '../git/snapshot.ts'
import { ask, type Gits } from './gits.ts'
import { isCheckout } from './worktree.ts'

const asSnapshot = (tree: string) => ({ tree, leftOut: [] })

export function changedBetween(
  gits: Gits,
  job: Job,
  { from, to }: { from: string; to: string },
): Promise<ChangedFile[]> {
  return compareSnapshots({ git: gits.at(job.repository) }, asSnapshot(from), asSnapshot(to))
}

/** What a commit would bring to the base. */
export async function changedUpTo(gits: Gits, job: Job, to: string): Promise<ChangedFile[]> {
  const from = await ask(gits.at(job.repository), 'merge-base', `refs/heads/${job.base}`, to)
  return from ? changedBetween(gits, job, { from, to }) : []
}

/** What a workstream would bring to its base, uncommitted work included; or what it brought. */
export async function changedFiles(gits: Gits, job: Job, workstream: Workstream): Promise<ChangedFile[]> {
  const { phase, range, worktree, checkout, branch, copied } = workstream
  if (phase === 'merged' && range) return changedBetween(gits, job, range)
  if (checkout === 'none') return []
  if (!isCheckout(worktree)) return changedUpTo(gits, job, `refs/heads/${branch}`)
  const repository = await gits.open(worktree)
  const from = await ask(repository.git, 'merge-base', `refs/heads/${job.base}`, 'HEAD')
  if (!from) return []
  const now = await takeSnapshot(repository)
  // A snapshot leaves large new files out, but a merge takes them.
  const large = now.large.map((path) => ({ path, before: null, after: null }))
  const hidden = new Set(copied)
  const files = await changedBetween(gits, job, { from, to: now.tree })
  return [...files, ...large].filter(({ path }) => !hidden.has(path))
}

export function sizeOf(files: ChangedFile[]): DiffSize {
  const sum = (side: 'added' | 'removed') => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0)
  return { files: files.length, added: sum('added'), removed: sum('removed') }
}
