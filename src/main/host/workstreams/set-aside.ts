import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { ask, joinFields } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { bytesOf, foldersAbove, onDisk } from '../projects/git/names.ts'
import { readStatus } from '../projects/git/status.ts'

/** Tools make these again, and they can take gigabytes. */
const CACHES = new Set(['node_modules', '__pycache__', '.next', '.nuxt', '.turbo', '.gradle', '.tox', '.DS_Store'])
/** A folder with one of these says the same of itself: Cargo's `target`, a Python environment, most caches. */
const CACHE_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg']

export interface WorktreeFiles {
  /** The user's checkout. */
  repository: string
  worktree: string
  submodules: string[]
  copied: string[]
}

/** A worktree's ignored files and folders, apart from caches and from copies that are still the same as the user's. */
export async function findIgnoredWork(gitRunner: GitRunner, files: WorktreeFiles): Promise<string[]> {
  const { repository, worktree, submodules, copied } = files
  const copies = new Set(copied.flatMap((path) => [path, ...foldersAbove(path)]))
  const isCache = (path: string) =>
    path.split('/').some((name) => CACHES.has(name)) ||
    CACHE_MARKS.some((mark) => existsSync(onDisk(worktree, `${path}/${mark}`)))
  const isSameAsOriginal = async (path: string) =>
    (await ask(gitRunner.at(worktree), 'diff', '--no-index', '--quiet', '--', join(repository, path), path)) !==
    undefined

  const work: string[] = []
  for (const top of ['', ...submodules.map((path) => `${path}/`)]) {
    for (const entry of await readStatus({ git: gitRunner.inside(worktree, top) }, { ignored: true })) {
      const path = (top + entry.path).replace(/\/$/, '')
      if (entry.code !== '!!' || isCache(path)) continue
      if (!copies.has(path) || !(await isSameAsOriginal(path))) work.push(path)
    }
  }
  return work
}

async function move(from: string, to: string, path: string): Promise<void> {
  await mkdir(bytesOf(dirname(`${to}/${path}`)), { recursive: true })
  await rename(onDisk(from, path), onDisk(to, path))
}

/** A new folder for files of a worktree that git would lose. Signalbox never deletes it. */
async function newFolderFor(data: string, worktree: string): Promise<string> {
  const parent = join(data, 'set-aside', basename(dirname(worktree)))
  await mkdir(parent, { recursive: true })
  return mkdtemp(join(parent, `${basename(worktree)}-`))
}

/** Writes out the staged versions of these files, and gives the folder that has them. */
export async function setStagedAside(
  gitRunner: GitRunner,
  data: string,
  worktree: string,
  paths: string[],
): Promise<string> {
  const folder = await newFolderFor(data, worktree)
  await gitRunner.at(worktree)(['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], { input: joinFields(paths) })
  return folder
}

/** Moves these paths out of a worktree, runs `remove`, and gives the folder that has them. A failure moves them back. */
export async function setAsideAndRemove(
  data: string,
  worktree: string,
  paths: string[],
  remove: () => Promise<unknown>,
): Promise<string> {
  const folder = await newFolderFor(data, worktree)
  const moved: string[] = []
  try {
    for (const path of paths) {
      await move(worktree, folder, path)
      moved.push(path)
    }
    await remove()
    return folder
  } catch (error) {
    for (const path of moved) await move(folder, worktree, path)
    throw error
  }
}
