import { lstat, readdir } from 'node:fs/promises'
import { messageOf } from '#core/result.ts'
import { ask } from './git.ts'
import { onDisk } from './names.ts'
import type { Repository } from './repository.ts'
import { type LiveSnapshot, type Snapshot, takeSnapshot } from './snapshot.ts'
import { gitlinksIn, graft } from './trees.ts'

/** Each repository takes a few git processes. */
const READ_AT_ONCE = 4
/** More repositories than these, as in a folder of projects, would not be read within a checkpoint's deadline. */
const MAX_NESTED = 100

/** One repository's own share of a folder. Its tree has a gitlink, or nothing, where another's files are. */
export interface SnapshotPart extends LiveSnapshot {
  /** From the folder: empty for the outermost, and else ending in a slash. */
  path: string
  repository: Repository
}

/** A folder's files as one tree, those of its submodules and of other repositories inside it included. */
export interface DeepSnapshot extends LiveSnapshot {
  /** Each comes before those inside it. */
  parts: SnapshotPart[]
  /** The folders that git has as gitlinks, whatever they hold. */
  gitlinks: string[]
  /** The repositories that were left out because they could not be read. */
  unreadable: { path: string; reason: string }[]
}

/** What stands where git has a gitlink. Git itself sees no `files` there: they belong to no repository. */
export async function contentsOfGitlink(folder: string, path: string): Promise<'nothing' | 'repository' | 'files'> {
  const found = await lstat(onDisk(folder, path)).catch(() => undefined)
  if (!found) return 'nothing'
  if (!found.isDirectory()) return 'files'
  const names = await readdir(onDisk(folder, path))
  if (names.includes('.git')) return 'repository'
  return names.length > 0 ? 'files' : 'nothing'
}

/** The innermost repository that holds a path. */
export const partHolding = ({ parts }: DeepSnapshot, path: string): SnapshotPart | undefined =>
  parts.findLast((part) => path.startsWith(part.path))

function addNested(outer: DeepSnapshot, path: string, inner: DeepSnapshot): void {
  const fromOuter = (name: string) => `${path}/${name}`
  outer.leftOut = [...outer.leftOut.filter((name) => name !== `${path}/`), ...inner.leftOut.map(fromOuter)]
  outer.large.push(...inner.large.map(fromOuter))
  outer.gitlinks.push(...inner.gitlinks.map(fromOuter))
  outer.parts.push(...inner.parts.map((part) => ({ ...part, path: fromOuter(part.path) })))
  outer.unreadable.push(...inner.unreadable.map((each) => ({ ...each, path: fromOuter(each.path) })))
  for (const name of inner.uncommitted) outer.uncommitted.add(fromOuter(name))
}

/** The repository must come from `writingTo`, which lets one tree hold the objects of several. */
export async function takeDeepSnapshot(repository: Repository): Promise<DeepSnapshot> {
  let own = await takeSnapshot(repository)
  const gitlinks = own.mayHaveGitlinks ? [...(await gitlinksIn(repository.git, own.tree)).keys()] : []
  const contents = await Promise.all(gitlinks.map((path) => contentsOfGitlink(repository.folder, path)))
  const holding = (kind: string) => gitlinks.filter((_, index) => contents[index] === kind)
  if (holding('files').length > 0) own = await takeSnapshot(repository, holding('files'))

  const nested = [...holding('repository'), ...own.untrackedRepositories]
  const reason = `The folder has more than ${MAX_NESTED} repositories.`
  const beyondLimit = nested.splice(MAX_NESTED).map((path) => ({ path, reason }))
  const snapshot: DeepSnapshot = {
    ...own,
    leftOut: [...own.leftOut, ...holding('repository').map((path) => `${path}/`)],
    large: [...own.large],
    uncommitted: new Set(own.uncommitted),
    parts: [{ ...own, path: '', repository }],
    gitlinks,
    unreadable: beyondLimit,
  }
  const subtrees = new Map<string, string>()

  async function readNested(path: string): Promise<void> {
    try {
      const opened = await repository.openNested(path)
      // Another worktree of this repository holds the work of another session.
      if (opened.gitFolder === repository.gitFolder) return
      const inner = await takeDeepSnapshot(opened)
      subtrees.set(path, inner.tree)
      addNested(snapshot, path, inner)
    } catch (error) {
      snapshot.unreadable.push({ path, reason: messageOf(error) })
    }
  }
  for (let from = 0; from < nested.length; from += READ_AT_ONCE)
    await Promise.all(nested.slice(from, from + READ_AT_ONCE).map(readNested))
  // A deadline or a stop fails this command too, so that neither passes for a repository that cannot be read.
  if (snapshot.unreadable.length > 0) await repository.git(['version'])
  return { ...snapshot, tree: await graft(repository, own.tree, subtrees) }
}

/**
 * A commit has only a gitlink for a submodule, as has a snapshot from before the submodule was checked out. To compare
 * either with `now`, this puts in the files of the commit that the gitlink names, or leaves the folder out.
 */
export async function withSubmoduleFiles<S extends Snapshot>(
  repository: Repository,
  snapshot: S,
  now: DeepSnapshot,
): Promise<S> {
  const checkedOut = new Set(now.parts.map(({ path }) => path))
  if (checkedOut.size === 1) return snapshot
  const leftOut = new Set(snapshot.leftOut)
  const subtrees = new Map<string, string>()
  for (const [path, commit] of await gitlinksIn(repository.git, snapshot.tree)) {
    if (!checkedOut.has(`${path}/`) || leftOut.has(`${path}/`)) continue
    const subtree = await ask(repository.git, 'rev-parse', '--quiet', '--verify', `${commit}^{tree}`)
    if (subtree) subtrees.set(path, subtree)
    else leftOut.add(`${path}/`)
  }
  const filled = { ...snapshot, leftOut: [...leftOut], tree: await graft(repository, snapshot.tree, subtrees) }
  // Those files can include the gitlinks of further submodules.
  return subtrees.size > 0 ? withSubmoduleFiles(repository, filled, now) : filled
}
