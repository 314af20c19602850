import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ask, commitOf, fieldsOf, type Git, lineOf } from '../projects/git/git.ts'
import { type GitRunner, literal } from '../projects/git/git-runner.ts'
import { contentsOfGitlink } from '../projects/git/nested.ts'
import { changesBetween, GITLINK } from '../projects/git/trees.ts'
import { isCheckout } from './worktree.ts'

// A worktree's submodule is a clone of the one in the user's checkout. That needs no network, and has the commits that
// were never pushed. A linked worktree would not do: `git submodule update` in it would repoint the user's own.

/** In such a clone: the commit that its gitlink last named. While HEAD is there, nobody has moved the submodule. */
const FOLLOWED = 'signalbox.followed'

/** Version 2 lets a commit be fetched by its id. */
const FETCH = ['-c', 'protocol.version=2', 'fetch', '--quiet', '--no-tags', '--no-recurse-submodules']

/** The commit that the index has for each submodule in `.gitmodules`, by its path. */
export async function listSubmodules(gitRunner: GitRunner, top: string): Promise<Map<string, string>> {
  if (!existsSync(join(top, '.gitmodules'))) return new Map()
  const git = gitRunner.at(top)
  const listing = git(['config', '-z', '--file=.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'])
  const paths = (await listing.then(fieldsOf, () => [])).map((entry) => entry.slice(entry.indexOf('\n') + 1))
  if (paths.length === 0) return new Map()
  const entries = fieldsOf(await git(['ls-files', '-z', '--stage', '--', ...paths.map(literal)]))
  const gitlinks = entries.flatMap((entry) => {
    const [, mode, commit = '', path = ''] = /^(\d+) (\w+) 0\t(.*)$/s.exec(entry) ?? []
    return mode === GITLINK && paths.includes(path) ? [[path, commit] as const] : []
  })
  return new Map(gitlinks)
}

async function findHolder(gitRunner: GitRunner, folders: string[], commit: string): Promise<string | undefined> {
  for (const folder of folders) if (isCheckout(folder) && (await commitOf(gitRunner.at(folder), commit))) return folder
  return undefined
}

async function cloneSubmodule(gitRunner: GitRunner, source: string, folder: string, commit: string): Promise<void> {
  await gitRunner.at(source)(['clone', '--quiet', '--no-checkout', '--origin=origin', '--', source, folder])
  const git = gitRunner.at(folder)
  const branch = await ask(git, 'symbolic-ref', '--quiet', 'HEAD')
  if (!(await commitOf(git, commit))) await git([...FETCH, 'origin', commit])
  await git(['checkout', '--quiet', '--force', '--detach', commit])
  if (branch) await git(['update-ref', '-d', branch])
  // From here on it looks like any other clone of the submodule's own remote.
  await git([...FETCH, '--prune', 'origin', '+refs/remotes/origin/*:refs/remotes/origin/*'])
  const url = await ask(gitRunner.at(source), 'config', '--get', 'remote.origin.url')
  await git(url ? ['remote', 'set-url', 'origin', url] : ['remote', 'remove', 'origin'])
}

/** Moves a clone to a commit, unless someone has moved it elsewhere. Gives `false` if it should move and cannot. */
async function moveSubmodule(
  gitRunner: GitRunner,
  sources: string[],
  folder: string,
  commit: string,
  discard: boolean,
) {
  const git = gitRunner.at(folder)
  const head = await commitOf(git, 'HEAD')
  if (discard) await git(['clean', '--quiet', '--force', '--force', '-d'])
  else if (head === commit || head !== (await ask(git, 'config', '--local', FOLLOWED))) return true
  const holder = await findHolder(gitRunner, [folder, ...sources], commit)
  if (!holder) return false
  if (holder !== folder) await git([...FETCH, holder, commit])
  return (await ask(git, 'checkout', '--quiet', ...(discard ? ['--force'] : []), '--detach', commit)) !== undefined
}

/**
 * Gives a worktree the submodules that one of the `sources` has checked out, each at the commit that its gitlink names.
 * `discard` also drops whatever was done in them. Gives the paths of those that still lag behind their gitlinks, which
 * must not be staged.
 */
export async function updateSubmodules(
  gitRunner: GitRunner,
  sources: string[],
  top: string,
  { discard = false } = {},
): Promise<string[]> {
  const lagging: string[] = []
  for (const [path, commit] of await listSubmodules(gitRunner, top)) {
    const folder = join(top, path)
    const originals = sources.map((source) => join(source, path))
    const contents = await contentsOfGitlink(top, path)
    // A sparse checkout has no folder for a submodule that it leaves out.
    const source = contents === 'nothing' && existsSync(folder) && (await findHolder(gitRunner, originals, commit))
    if (source) {
      await cloneSubmodule(gitRunner, source, folder, commit)
      // `git submodule` sees only those that the configuration names. It leaves alone one that is named already.
      await ask(gitRunner.at(top), 'submodule', '--quiet', 'init', '--', path)
    } else if (contents !== 'repository') continue
    else if (!(await moveSubmodule(gitRunner, originals, folder, commit, discard))) lagging.push(path)

    const git = gitRunner.at(folder)
    if ((await commitOf(git, 'HEAD')) === commit) await git(['config', '--local', FOLLOWED, commit])
    await updateSubmodules(gitRunner, originals, folder, { discard })
  }
  return lagging
}

/** The gitlinks that differ between two commits. With no `from`, there is nothing to compare. */
async function movedGitlinks(git: Git, from: string | undefined, to: string) {
  const changes = from ? await changesBetween(git, from, to).catch(() => []) : []
  return changes.flatMap(({ path, before, after }) =>
    after?.mode === GITLINK ? [{ path, from: before?.mode === GITLINK ? before.id : undefined, to: after.id }] : [],
  )
}

/** A workstream's worktree and the user's checkout, or a submodule in each. */
interface Checkouts {
  worktree: string
  repository: string
}

/**
 * A gitlink is worth merging only if its commit outlives the worktree. This copies each new one into the user's own
 * submodule, on a branch whose name starts with `branch` unless a remote has it. Gives the path of one that it cannot.
 */
export async function handOverCommits(
  gitRunner: GitRunner,
  { worktree, repository }: Checkouts,
  range: { from?: string; to: string },
  branch: string,
): Promise<string | undefined> {
  for (const moved of await movedGitlinks(gitRunner.at(worktree), range.from, range.to)) {
    const inner = { worktree: join(worktree, moved.path), repository: join(repository, moved.path) }
    if (!(await findHolder(gitRunner, [inner.worktree], moved.to))) continue
    const deeper = await handOverCommits(gitRunner, inner, moved, branch)
    if (deeper) return `${moved.path}/${deeper}`
    if (await findHolder(gitRunner, [inner.repository], moved.to)) continue
    const isPushed =
      lineOf(await gitRunner.at(inner.worktree)(['rev-list', '-1', moved.to, '--not', '--remotes'])) === ''
    const refspec = isPushed ? moved.to : `${moved.to}:refs/heads/${branch}-${moved.to.slice(0, 7)}`
    if (isCheckout(inner.repository)) await gitRunner.at(inner.repository)([...FETCH, inner.worktree, refspec])
    else if (!isPushed) return moved.path
  }
  return undefined
}

/**
 * After the user's checkout has moved, moves each submodule that stood at its old gitlink. Otherwise their next
 * `git commit -a` would take the merge back. Git refuses if their edits are in the way, and that one stays.
 */
export async function followGitlinks(
  gitRunner: GitRunner,
  top: string,
  from: string | undefined,
  to: string,
): Promise<void> {
  for (const moved of await movedGitlinks(gitRunner.at(top), from, to)) {
    const folder = join(top, moved.path)
    const git = gitRunner.at(folder)
    if (!moved.from || !isCheckout(folder) || (await commitOf(git, 'HEAD')) !== moved.from) continue
    await ask(git, 'checkout', '--quiet', '--no-overwrite-ignore', '--detach', moved.to)
    if ((await commitOf(git, 'HEAD')) === moved.to) await followGitlinks(gitRunner, folder, moved.from, moved.to)
  }
}
