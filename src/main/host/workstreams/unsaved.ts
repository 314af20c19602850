import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { commitOf, type Git, lineOf } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { onDisk } from '../projects/git/names.ts'
import { readStatus } from '../projects/git/status.ts'
import { foldersIn, GITLINK } from '../projects/git/trees.ts'
import { unfinishedCommand } from './branch.ts'
import { findHiddenEdits } from './hidden-edits.ts'
import { findSubmoduleWork } from './nested-work.ts'
import { isCheckout, nameFiles } from './worktree.ts'

/** Git takes a tracked folder for an ordinary one, even after a `git init` in it. */
async function hiddenRepositories(git: Git, top: string): Promise<string[]> {
  const folders = (await foldersIn(git, 'HEAD')).filter(({ mode }) => mode !== GITLINK)
  return folders.map(({ path }) => `${path}/.git`).filter((path) => existsSync(onDisk(top, path)))
}

/** Whether a submodule has a commit or a stash that neither a remote nor the user's own copy of it has. */
async function hasOwnCommits(gitRunner: GitRunner, folder: string, original: string): Promise<boolean> {
  // A submodule's HEAD is detached, so after a `git submodule update` only its reflog has what was committed there.
  const input = await gitRunner.at(folder)(['rev-list', '--all', '--reflog', '--not', '--remotes'])
  if (input.length === 0) return false
  if (!isCheckout(original)) return true
  return / missing$/m.test(lineOf(await gitRunner.at(original)(['cat-file', '--batch-check'], { input })))
}

/** What a worktree holds, apart from ignored files, that git would not have once it is gone. */
interface Unsaved {
  /** Those with uncommitted changes. */
  files: string[]
  /** A sentence for each other thing. */
  others: string[]
  /** The paths of all its submodules. */
  submodules: string[]
}

export async function findUnsaved(gitRunner: GitRunner, repository: string, worktree: string): Promise<Unsaved> {
  const git = gitRunner.at(worktree)
  const unfinished = (await commitOf(git, 'MERGE_HEAD')) ? 'merge' : await unfinishedCommand(git)
  const others = unfinished ? [`A ${unfinished} is under way in it.`] : []

  const { uncommitted, stray, repositories } = await findSubmoduleWork(gitRunner, worktree)
  const status = await readStatus({ git }, { gitlinks: true })
  const unsaved = [...status.map(({ path }) => path), ...uncommitted, ...stray]
  unsaved.push(...(await findHiddenEdits(gitRunner, worktree, repositories)))
  for (const path of ['', ...repositories]) {
    const top = join(worktree, path)
    const hidden = await hiddenRepositories(gitRunner.at(top), top)
    unsaved.push(...hidden.map((name) => (path ? `${path}/${name}` : name)))
  }

  for (const path of repositories) {
    if (await hasOwnCommits(gitRunner, join(worktree, path), join(repository, path)))
      others.push(
        `Its submodule ${path} has commits or a stash that exist nowhere else. “git reflog” in it lists the commits.`,
      )
  }
  return { files: unsaved, others, submodules: repositories }
}

/** Throws, naming it, if a worktree holds anything unsaved. Gives the paths of its submodules. */
export async function checkAllIsSaved(gitRunner: GitRunner, repository: string, worktree: string): Promise<string[]> {
  const { files, others, submodules } = await findUnsaved(gitRunner, repository, worktree)
  const reasons = files.length > 0 ? [...others, `It has uncommitted changes: ${nameFiles(files)}.`] : others
  if (reasons.length > 0) throw new Error(reasons.join(' '))
  return submodules
}
