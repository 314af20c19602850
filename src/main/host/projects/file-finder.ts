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
/** One listing serves the keys of one name, and a file made since is found by the next. */
const FRESH_MS = 5000
/** Someone is typing. After this long, what git has listed will do. */
const GIT_DEADLINE_MS = 5000
const NOT_WALKED = /^(\.|node_modules$|__pycache__$)/

/** Git enters submodules only for tracked files, and lists those also when they are deleted. */
async function listedByGit(folder: string, env: Environment, deadline: AbortSignal): Promise<string[]> {
  const git = await findGit(folder, env, deadline)
  if (!git.ok) return []
  const listings = await Promise.all([
    git.value(['ls-files', '-z', '--others', '--exclude-standard']),
    git.value(['ls-files', '-z', '--cached', '--recurse-submodules']),
    git.value(['ls-files', '-z', '--deleted']),
  ]).catch(() => [])
  const [untracked = [], tracked = [], deleted] = listings.map(fieldsOf)
  const gone = new Set(deleted)
  return [...untracked, ...tracked.filter((path) => !gone.has(path))]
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
export async function listFiles(folder: string, env: Environment, limit = MAX_FILES): Promise<string[]> {
  const deadline = AbortSignal.timeout(GIT_DEADLINE_MS)
  const known = await listAcrossRepositories(folder, (each) => listedByGit(each, env, deadline))
  // A file in conflict is listed once for each side.
  return known.length > 0 ? [...new Set(known.slice(0, limit))] : walk(folder)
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
  filesByName: Map<string, string[]>
}

const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1)

function indexOf(files: string[]): Index {
  const parents = new Set(files.map((path) => path.slice(0, path.lastIndexOf('/') + 1)))
  const folders = new Set([...parents].flatMap(foldersAbove).map((folder) => `${folder}/`))
  return { paths: [...files, ...folders], filesByName: Map.groupBy(files, nameOf) }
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
  const groups = Object.groupBy(paths, (_, at) => {
    const text = index.folded?.[at] ?? ''
    if (!words.every((word) => hasInOrder(text, word))) return 'none'
    if (!words.every((word) => text.includes(word))) return 'letters'
    return words.every((word) => nameOf(text).includes(word)) ? 'name' : 'path'
  })
  return [groups.name, groups.path, groups.letters].flatMap((group) => group ?? []).slice(0, MAX_RANKED)
}

export function createFileFinder(environment: () => Promise<Environment>): FileFinder {
  let last: { folder: string; at: number; index: Promise<Index> } | undefined

  function indexFor(folder: string): Promise<Index> {
    if (last?.folder !== folder || Date.now() - last.at > FRESH_MS) {
      const index = environment()
        .then((env) => listFiles(folder, env, Number.POSITIVE_INFINITY))
        .then(indexOf)
      last = { folder, at: Date.now(), index }
    }
    return last.index
  }

  return {
    async find(folder, query) {
      const index = await indexFor(folder)
      // More than is shown, since some may have been deleted since they were listed.
      const limit = 4 * MAX_MATCHES
      const best = query
        ? fuzzysort.go(query, likeliest(index, query), { limit, threshold: 0 }).map(({ target }) => target)
        : index.paths.slice(0, limit)
      const present = await Promise.all(best.map((path) => lstat(join(folder, path)).catch(() => undefined)))
      return best.filter((_, at) => present[at]).slice(0, MAX_MATCHES)
    },

    async complete(folder, end) {
      const { filesByName } = await indexFor(folder)
      const matches = filesByName.get(nameOf(end))?.filter((path) => path.endsWith(`/${end}`))
      return matches?.length === 1 ? matches[0] : undefined
    },
  }
}
