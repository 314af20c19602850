import { existsSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { fieldsOf, type Git, joinFields, lineOf } from '../git/git.ts'

/** Linux has a watch for each folder. The other systems watch a whole tree as cheaply as one folder. */
const WATCHES_TREES = process.platform !== 'linux'
/** The parts of a git folder that hold refs and excludes. `HEAD`, the index and the packed refs are at its top. */
const GIT_TREES = ['refs', 'reftable', 'info']

export interface WatchedFolder {
  path: string
  recursive: boolean
}

/** Neither command reads a file of the project, so no filter of an untrusted repository runs. */
async function ignoredFolders(git: Git, top: string): Promise<Set<string>> {
  const listed = fieldsOf(await git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']))
  const folders = listed.filter((path) => path.endsWith('/')).map((path) => `./${path.slice(0, -1)}`)
  if (folders.length === 0) return new Set()
  // That list also has folders which merely hold nothing but ignored files so far. If all are such, this fails.
  const ignored = await git(['check-ignore', '-z', '--stdin'], { input: joinFields(folders) }).then(fieldsOf, () => [])
  return new Set(ignored.map((path) => resolve(top, path)))
}

/** A worktree has its own git folder, and shares another. Outside a repository there is none. */
async function gitFoldersOf(git: Git, top: string): Promise<string[]> {
  const answer = await git(['rev-parse', '--git-dir', '--git-common-dir']).then(lineOf, () => undefined)
  return [...new Set(answer?.split('\n').map((path) => resolve(top, path)))]
}

/** The git folder that a `.git` file names. */
async function linkedFrom(file: string): Promise<string> {
  return resolve(dirname(file), (await readFile(file, 'utf8')).replace(/^gitdir: /, '').trim())
}

/**
 * The folders in which a change can alter what git says about a workspace. Each is given before it is read, so a caller
 * that watches it at once misses no folder that is made meanwhile. Links are not followed, as git follows none.
 */
export async function* foldersToWatch(git: Git, top: string): AsyncGenerator<WatchedFolder> {
  const gitFolders = await gitFoldersOf(git, top)
  const trees = [top]
  for (const path of gitFolders) {
    yield { path, recursive: false }
    for (const name of await readdir(path)) if (GIT_TREES.includes(name)) trees.push(join(path, name))
  }
  if (WATCHES_TREES) return yield* trees.map((path) => ({ path, recursive: true }))

  const ignored = gitFolders.length > 0 ? await ignoredFolders(git, top) : new Set()
  for (const path of trees) {
    yield { path, recursive: false }
    for (const entry of await readdir(path, { withFileTypes: true })) {
      const inner = join(path, entry.name)
      if (entry.name !== '.git' && entry.isDirectory() && !ignored.has(inner)) trees.push(inner)
      if (entry.name !== '.git' || path === top) continue
      // A commit in a submodule or a nested repository changes only its own git folder.
      const own = entry.isFile() ? await linkedFrom(inner) : inner
      if (existsSync(own)) yield { path: own, recursive: false }
    }
  }
}
