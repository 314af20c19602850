import type { ChangedFile } from '#core/changes/changes.ts'
import { describeChanges } from '../git/compare.ts'
import { ask, type Git } from '../git/git.ts'
import { type DeepSnapshot, takeDeepSnapshot, withSubmoduleFiles } from '../git/nested.ts'
import type { Repository } from '../git/repository.ts'
import type { Snapshot } from '../git/snapshot.ts'
import { withFilesOf } from '../git/trees.ts'

/** Where branches usually start from, likeliest first. */
const USUAL_BASES = ['refs/remotes/origin/HEAD', 'refs/heads/main', 'refs/heads/master']

/** The work of a worktree that Signalbox merges. Its branch is compared as the merge would take it. */
export interface BranchWork {
  /** The user's own checkout, whose hooks are the ones that run. */
  checkout: string
  /** The top of the worktree. The paths here are from there. */
  top: string
  base: string
  /** What was copied into the worktree, and is never merged. */
  copied: string[]
  /** What the user left out of a commit, and is not merged until they commit it. */
  unticked: string[]
  /** Set when the work is only in commits, because it is merged or its worktree is gone. */
  commits?: { repository: string; from?: string; to: string }
}

export const asSnapshot = (tree: string): Snapshot => ({ tree, leftOut: [] })

/** The branch that a checkout's own is likely to be merged into, as a full ref. */
export async function findUsualBase(git: Git): Promise<string | undefined> {
  const listed = await ask(git, 'for-each-ref', '--format=%(refname) %(symref) %(HEAD)', ...USUAL_BASES)
  const others = (listed ?? '').split('\n').filter((line) => !line.endsWith('*'))
  const targets = new Map(others.map((line) => line.split(' ')).map(([ref, target]) => [ref, target || ref]))
  return USUAL_BASES.map((ref) => targets.get(ref)).find(Boolean)
}

/** The newest commit that a branch shares with its base, or with the base's upstream, which it may have been updated from. */
export async function partingPoint(git: Git, baseRef: string, tip: string): Promise<string | undefined> {
  const upstream = `${baseRef.replace(/^refs\/heads\//, '')}@{upstream}`
  const hasUpstream =
    baseRef.startsWith('refs/heads/') && (await ask(git, 'rev-parse', '--quiet', '--verify', upstream))
  return ask(git, 'merge-base', tip, baseRef, ...(hasUpstream ? [upstream] : []))
}

/** The folder's files against a commit, uncommitted work included. An unticked file counts as it was last committed. */
export async function changedSince(
  repository: Repository,
  commit: string,
  { copied = [], unticked = [] }: Partial<Pick<BranchWork, 'copied' | 'unticked'>>,
): Promise<{ files: ChangedFile[]; now: DeepSnapshot; heldBack: string[] }> {
  const now = await takeDeepSnapshot(repository)
  const base = await withSubmoduleFiles(repository, asSnapshot(commit), now)
  const heldBack = unticked.filter((path) => now.uncommitted.has(path))
  const tree = await withFilesOf(repository, now.tree, 'HEAD', heldBack)
  const files = await describeChanges(repository, base, { tree, leftOut: copied })
  // A gitlink that is gone from the tree because its files are in it is no change.
  const shown = files.filter(({ path, after }) => after !== null || !now.gitlinks.includes(path))
  // A snapshot leaves large new files out, but a commit or a merge takes them.
  const large = now.large.filter((path) => !copied.includes(path) && !heldBack.includes(path))
  return { now, heldBack, files: [...shown, ...large.map((path) => ({ path, before: null, after: null }))] }
}
