import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import fuzzysort from 'fuzzysort'
import type { Environment } from '../processes/environment.ts'
import { fieldsOf } from './git/git.ts'
import { foldersAbove } from './git/names.ts'
import { findGit } from './git/repository.ts'
import { listAcrossRepositories } from './nested-repositories.ts'

/** What a page is sent as a tree, and what is walked where git lists nothing. */
export const MAX_FILES = 50_000
/** Ranking runs on the main thread at each key, so among more paths than this only the likeliest are ranked. */
const MAX_RANKED = 10_000
/** Bounds the walk of a folder that is no repository, such as a home folder. */
const MAX_FOLDERS = 2000
/** What fits above the composer in the smallest window. */
const MAX_MATCHES = 8
/** Room for a deleted folder whose files all rank above the ones that are left. */
const MAX_LOOKED_AT = 1000
/** One listing serves the keys of one name, and a file made since is found by the next. */
const FRESH_MS = 5000
/** Someone is typing. After this long, what git has listed will do. */
const GIT_DEADLINE_MS = 5000
const NOT_WALKED = /^(\.|node_modules$|__pycache__$)/

interface Listing {
  limit: number
  /** To leave deleted files out, git has to look at every file. */
  mayBeDeleted?: boolean
}

/** Git enters submodules only for tracked files, and lists those also when they are deleted. */
async function listedByGit(
  folder: string,
  env: Environment,
  deadline: AbortSignal,
  listing: Listing,
): Promise<string[]> {
  const git = await findGit(folder, env, deadline)
  if (!git.ok) return []
  const listings = await Promise.all([
    git.value(['ls-files', '-z', '--others', '--exclude-standard']),
    git.value(['ls-files', '-z', '--cached', '--recurse-submodules']),
    ...(listing.mayBeDeleted ? [] : [git.value(['ls-files', '-z', '--deleted'])]),
  ]).catch(() => [])
  const [untracked = [], tracked = [], deleted] = listings.map(fieldsOf)
  const gone = new Set(deleted)
  // A file in conflict is listed once for each side.
  return untracked.concat(tracked.filter((path, at) => path !== tracked[at - 1] && !gone.has(path)))
}

/** Breadth first, so that a limit cuts off the deepest files. Links are listed and never followed. */
export async function walk(root: string): Promise<string[]> {
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (files.length === MAX_FILES) return files
      if (!entry.isDirectory()) files.push(folder + entry.name)
      else if (folders.length < MAX_FOLDERS && !NOT_WALKED.test(entry.name)) folders.push(`${folder}${entry.name}/`)
    }
  }
  return files
}

/** A folder's files, without those that git ignores. */
export async function listFiles(
  folder: string,
  env: Environment,
  listing: Listing = { limit: MAX_FILES },
): Promise<string[]> {
  const deadline = AbortSignal.timeout(GIT_DEADLINE_MS)
  const known = await listAcrossRepositories(folder, (each) => listedByGit(each, env, deadline, listing))
  return known.length > 0 ? known.slice(0, listing.limit) : walk(folder)
}

export interface FileFinder {
  /** A folder's files and folders by some letters of their paths, best first. A folder ends in a slash. */
  find(folder: string, query: string): Promise<string[]>
  /** The path of the only file that ends in these whole names. */
  complete(folder: string, end: string): Promise<string | undefined>
}

interface Index {
  /** The files, and then the folders that hold them. */
  paths: string[]
  /** The same in lower case and without accents, once a key has needed them. */
  folded?: string[]
}

const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1)

function indexOf(files: string[]): Index {
  const parents = new Set(files.map((path) => path.slice(0, path.lastIndexOf('/') + 1)))
  const folders = new Set([...parents].flatMap(foldersAbove).map((folder) => `${folder}/`))
  return { paths: files.concat([...folders]) }
}

function hasInOrder(text: string, letters: string): boolean {
  let from = 0
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1
    if (from === 0) return false
  }
  return true
}

const folded = (text: string) =>
  (/^[ -~]*$/.test(text) ? text : text.normalize('NFD').replace(/\p{M}/gu, '')).toLowerCase()

/** The paths that have the query in their name, then those that have it elsewhere, then those that have its letters. */
function likeliest(index: Index, query: string): string[] {
  const { paths } = index
  if (paths.length <= MAX_RANKED) return paths
  const words = folded(query).split(' ')
  index.folded ??= paths.map(folded)
  const textAt = (at: number) => index.folded?.[at] ?? ''
  const possible = [...paths.keys()].filter((at) => words.every((word) => hasInOrder(textAt(at), word)))
  const groups = Object.groupBy(possible, (at) => {
    const text = textAt(at)
    if (!words.every((word) => text.includes(word))) return 'letters'
    return words.every((word) => nameOf(text).includes(word)) ? 'name' : 'path'
  })
  const best = [groups.name, groups.path, groups.letters].flatMap((group) => group ?? [])
  return best.slice(0, MAX_RANKED).map((at) => paths[at] ?? '')
}

/** The first few paths that are on the disk. The index also has tracked files that were deleted. */
async function firstPresent(folder: string, paths: string[], count: number): Promise<string[]> {
  const present: string[] = []
  for (const path of paths.slice(0, MAX_LOOKED_AT)) {
    if (await lstat(join(folder, path)).catch(() => undefined)) present.push(path)
    if (present.length === count) break
  }
  return present
}

export function createFileFinder(environment: () => Promise<Environment>): FileFinder {
  let last: { folder: string; at: number; index: Promise<Index> } | undefined

  function indexFor(folder: string): Promise<Index> {
    if (last?.folder !== folder || Date.now() - last.at > FRESH_MS) {
      const index = environment()
        .then((env) => listFiles(folder, env, { limit: Number.POSITIVE_INFINITY, mayBeDeleted: true }))
        .then(indexOf)
      last = { folder, at: Date.now(), index }
    }
    return last.index
  }

  return {
    async find(folder, query) {
      const index = await indexFor(folder)
      if (!query) return firstPresent(folder, index.paths, MAX_MATCHES)
      const ranked = fuzzysort.go(query, likeliest(index, query), { limit: MAX_LOOKED_AT, threshold: 0 })
      return firstPresent(
        folder,
        ranked.map(({ target }) => target),
        MAX_MATCHES,
      )
    },

    async complete(folder, end) {
      const { paths } = await indexFor(folder)
      const ending = `/${end}`
      const files = paths.filter((path) => path.endsWith(ending) && !path.endsWith('/'))
      const matches = await firstPresent(folder, files, 2)
      return matches.length === 1 ? matches[0] : undefined
    },
  }
}
