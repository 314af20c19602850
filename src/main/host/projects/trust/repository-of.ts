import { readFile, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve } from 'node:path'

/** The user's own checkout behind a folder. Git is not asked, since it would read the configuration in question. */
export interface Origin {
  /** The top of the checkout, or the folder itself if it is in no repository. */
  top: string
  /** The folder there that this one stands for. They differ only in a worktree. */
  folder: string
}

async function readPathIn(file: string): Promise<string> {
  const text = await readFile(file, 'utf8')
  return realpath(resolve(dirname(file), text.replace(/^gitdir: /, '').trim()))
}

/** Any archive can hold a `.git` file that names a trusted repository, so that repository must name it back. */
async function checkoutOfWorktree(gitFile: string): Promise<string | undefined> {
  try {
    const ownGitFolder = await readPathIn(gitFile)
    const worktrees = dirname(ownGitFolder)
    const isKnown = basename(worktrees) === 'worktrees' && (await readPathIn(join(ownGitFolder, 'gitdir'))) === gitFile
    if (!isKnown) return undefined
    const commonFolder = dirname(worktrees)
    return basename(commonFolder) === '.git' ? dirname(commonFolder) : commonFolder
  } catch {
    // A submodule, or a worktree whose repository is gone.
    return undefined
  }
}

/** `folder` is a real path. A repository at the home folder holds dotfiles, not every download below it. */
export async function originOf(folder: string, home: string): Promise<Origin> {
  for (let top = folder; top !== home; top = dirname(top)) {
    const gitEntry = await stat(join(top, '.git')).catch(() => undefined)
    if (gitEntry) {
      const checkout = gitEntry.isFile() ? await checkoutOfWorktree(join(top, '.git')) : undefined
      return checkout ? { top: checkout, folder: join(checkout, relative(top, folder)) } : { top, folder }
    }
    if (dirname(top) === top) break
  }
  return { top: folder, folder }
}
