import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import { ask } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { contentsOfGitlink } from '../projects/git/nested.ts'
import { readStatus } from '../projects/git/status.ts'
import { gitlinksIn } from '../projects/git/trees.ts'
import { findHiddenEdits } from './hidden-edits.ts'
import { listSubmodules } from './submodules.ts'
import { nameFiles } from './worktree.ts'

/** Work under a checkout's gitlinks that no commit has. Paths are from the checkout. */
export interface SubmoduleWork {
  /** In submodules that are checked out. */
  uncommitted: string[]
  /** In the folder of a submodule that is not, where git sees nothing. */
  stray: string[]
  /** The repositories that were looked into, at any depth. */
  repositories: string[]
}

async function namesAt(top: string, path: string): Promise<string[]> {
  if (!(await lstat(join(top, path))).isDirectory()) return [path]
  return (await readdir(join(top, path))).map((name) => `${path}/${name}`)
}

export async function findSubmoduleWork(gitRunner: GitRunner, top: string): Promise<SubmoduleWork> {
  const work: SubmoduleWork = { uncommitted: [], stray: [], repositories: [] }
  for (const path of (await gitlinksIn(gitRunner.at(top), 'HEAD')).keys()) {
    const contents = await contentsOfGitlink(top, path)
    if (contents === 'files') work.stray.push(...(await namesAt(top, path)))
    if (contents !== 'repository') continue
    const fromTop = (names: string[]) => names.map((name) => `${path}/${name}`)
    const status = await readStatus({ git: gitRunner.inside(top, path) }, { gitlinks: true })
    const inner = await findSubmoduleWork(gitRunner, join(top, path))
    work.uncommitted.push(...fromTop([...status.map((entry) => entry.path), ...inner.uncommitted]))
    work.stray.push(...fromTop(inner.stray))
    work.repositories.push(path, ...fromTop(inner.repositories))
  }
  return work
}

/** The gitlinks that a branch has added without making them submodules, as `git add` does for any repository. */
async function danglingGitlinks(gitRunner: GitRunner, { base }: Batch, worktree: string): Promise<string[]> {
  const git = gitRunner.at(worktree)
  const gitlinks = [...(await gitlinksIn(git, 'HEAD')).keys()]
  const from = gitlinks.length > 0 && (await ask(git, 'merge-base', `refs/heads/${base}`, 'HEAD'))
  if (!from) return []
  const [inherited, submodules] = await Promise.all([gitlinksIn(git, from), listSubmodules(gitRunner, worktree)])
  return gitlinks.filter((path) => !inherited.has(path) && !submodules.has(path))
}

/** Says what a merge of a committed worktree would leave behind, and what to do about it. */
export async function findUnmergeable(
  gitRunner: GitRunner,
  batch: Batch,
  { worktree }: Workstream,
): Promise<string | undefined> {
  const [status, dangling, { uncommitted, stray, repositories }] = await Promise.all([
    readStatus({ git: gitRunner.at(worktree) }),
    danglingGitlinks(gitRunner, batch, worktree),
    findSubmoduleWork(gitRunner, worktree),
  ])
  const [linked] = dangling
  const nested = linked ?? status.find(({ path }) => path.endsWith('/'))?.path.slice(0, -1)
  if (nested !== undefined) {
    const unlink = linked ? `run “git rm --cached ${linked}” and ` : ''
    return `${nested} is a repository of its own, so git would merge none of its files. To merge them, ${unlink}move ${nested}/.git out of ${worktree}.`
  }
  if (uncommitted.length > 0)
    return `A submodule has uncommitted changes, which git would not merge: ${nameFiles(uncommitted)}. Commit them in the submodule, in ${worktree}.`
  if (stray.length > 0)
    return `Git sees no files in a submodule that is not checked out, and would not merge ${nameFiles(stray)}. In ${worktree}, move them elsewhere, or check the submodule out and commit them in it.`
  const hidden = await findHiddenEdits(gitRunner, worktree, repositories)
  if (hidden.length > 0)
    return `Git has been told not to look at ${nameFiles(hidden)}, and would merge none of the edits there. In ${worktree}, undo them, or unmark them with “git update-index --no-assume-unchanged” or “--no-skip-worktree”.`
  return undefined
}
