import type { ChangedFile } from '#core/changes/changes.ts'
import type { Job, Workstream } from '#core/workstreams/job.ts'
import type { DiffSize } from '#core/workstreams/view.ts'
import { compareSnapshots } from '../git/compare.ts'
import { takeSnapshot } from '../git/snapshot.ts'
import { ask, type Gits } from './gits.ts'
import { isCheckout } from './worktree.ts'

const asSnapshot = (tree: string) => ({ tree, leftOut: [] })

/** What a workstream would bring to its base, uncommitted work included; or what it brought. */
export async function changedFiles(gits: Gits, job: Job, workstream: Workstream): Promise<ChangedFile[]> {
  const { phase, range, worktree, checkout, branch, copied } = workstream
  if (phase === 'merged' && range)
    return compareSnapshots(await gits.open(job.repository), asSnapshot(range.from), asSnapshot(range.to))
  if (checkout === 'none') return []
  const present = isCheckout(worktree)
  const repository = await gits.open(present ? worktree : job.repository)
  const tip = present ? 'HEAD' : `refs/heads/${branch}`
  const from = await ask(repository.git, 'merge-base', `refs/heads/${job.base}`, tip)
  if (!from) return []
  const now = present ? await takeSnapshot(repository) : { tree: tip, large: [] }
  const files = await compareSnapshots(repository, asSnapshot(from), asSnapshot(now.tree))
  // A snapshot leaves large new files out, but a merge takes them.
  const large = now.large.map((path) => ({ path, before: null, after: null }))
  const hidden = new Set(copied)
  return [...files, ...large].filter(({ path }) => !hidden.has(path))
}

export function sizeOf(files: ChangedFile[]): DiffSize {
  const sum = (side: 'added' | 'removed') => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0)
  return { files: files.length, added: sum('added'), removed: sum('removed') }
}
