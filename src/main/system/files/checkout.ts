import { existsSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { Project, Workspace } from '#core/project.ts'

// These read git's own files. Git itself is not asked: it would read the configuration of a folder that the user may not
// trust, and it may not be installed.

/** The real path, or the path as it is if nothing is there. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return path
  }
}

function gitEntryIn(folder: string): Stats | undefined {
  try {
    return statSync(join(folder, '.git'), { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

function readPathIn(file: string): string {
  const text = readFileSync(file, 'utf8')
  return realpathSync.native(resolve(dirname(file), text.replace(/^gitdir: /, '').trim()))
}

/** Any archive can hold a `.git` file that names a trusted repository, so that repository must name it back. */
function readWorktree(top: string): Workspace | undefined {
  try {
    const gitFile = join(top, '.git')
    const ownGitFolder = readPathIn(gitFile)
    const worktrees = dirname(ownGitFolder)
    const isNamedBack = basename(worktrees) === 'worktrees' && readPathIn(join(ownGitFolder, 'gitdir')) === gitFile
    if (!isNamedBack) return undefined

    const commonFolder = dirname(worktrees)
    const project = basename(commonFolder) === '.git' ? dirname(commonFolder) : commonFolder
    const head = readFileSync(join(ownGitFolder, 'HEAD'), 'utf8')
    // A repository with a reftable keeps a placeholder in this file.
    const branch = /^ref: refs\/heads\/(?!\.invalid)(.+)/.exec(head)?.[1] ?? null
    return { folder: top, project, kind: 'worktree', branch, base: null }
  } catch {
    // A submodule, or a worktree whose repository is gone.
    return undefined
  }
}

const checkoutAt = (folder: string): Workspace => ({
  folder,
  project: folder,
  kind: 'checkout',
  branch: null,
  base: null,
})

/**
 * The workspace that holds a folder, as the disk has it now. A folder in no repository is its own, even if it is gone.
 * Both paths are real ones. A repository at the home folder holds dotfiles, not every download below it.
 */
export function findWorkspace(folder: string, home: string): Workspace {
  for (let top = folder; top !== home; top = dirname(top)) {
    const gitEntry = gitEntryIn(top)
    if (gitEntry?.isFile()) return readWorktree(top) ?? checkoutAt(top)
    // Codex's sandbox leaves empty folders of this name behind.
    if (gitEntry && existsSync(join(top, '.git', 'HEAD'))) return checkoutAt(top)
    if (dirname(top) === top) break
  }
  return checkoutAt(folder)
}

/** A project is named after its folder. */
export const projectAt = (folder: string): Project => ({ folder, name: basename(folder) || folder })
