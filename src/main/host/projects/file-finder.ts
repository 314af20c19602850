import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import fuzzysort from 'fuzzysort'
import type { Environment } from '../processes/environment.ts'
import { fieldsOf } from './git/git.ts'
import { findGit } from './git/repository.ts'
import { listAcrossRepositories } from './nested-repositories.ts'

/** Ranking runs on the main thread at each key, and must stay within a frame or two. */
const MAX_FILES = 50_000
/** Bounds the walk of a folder that is no repository, such as a home folder. */
const MAX_FOLDERS = 2000
/** What fits above the composer in the smallest window. */
const MAX_MATCHES = 8
/** One listing serves the keys of one name, and a file made since is found by the next. */
const FRESH_MS = 5000
/** Someone is typing. After this long, what git has listed will do. */
const GIT_DEADLINE_MS = 5000
const NOT_WALKED = /^(\.|node_modules$|__pycache__$)/

/** Two listings, because git enters submodules only for tracked files. */
async function listedByGit(folder: string, env: Environment, deadline: AbortSignal): Promise<string[]> {
  const git = await findGit(folder, env, deadline)
  if (!git.ok) return []
  const listings = await Promise.all([
    git.value(['ls-files', '-z', '--others', '--exclude-standard']),
    git.value(['ls-files', '-z', '--cached', '--recurse-submodules']),
  ]).catch(() => [])
  return listings.flatMap(fieldsOf)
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
export async function listFiles(folder: string, env: Environment): Promise<string[]> {
  const deadline = AbortSignal.timeout(GIT_DEADLINE_MS)
  const known = await listAcrossRepositories(folder, (each) => listedByGit(each, env, deadline))
  // A file in conflict is listed once for each side.
  return known.length > 0 ? [...new Set(known.slice(0, MAX_FILES))] : walk(folder)
}

/** Finds a folder's files by some letters of their paths, best first. */
export function createFileFinder(environment: () => Promise<Environment>) {
  let last: { folder: string; at: number; files: Promise<string[]> } | undefined

  return async (folder: string, query: string): Promise<string[]> => {
    if (last?.folder !== folder || Date.now() - last.at > FRESH_MS)
      last = { folder, at: Date.now(), files: environment().then((env) => listFiles(folder, env)) }
    const files = await last.files
    // More than is shown, since git still lists a file that was deleted.
    const limit = 4 * MAX_MATCHES
    const best = query
      ? fuzzysort.go(query, files, { limit, threshold: 0 }).map(({ target }) => target)
      : files.slice(0, limit)
    const present = await Promise.all(best.map((path) => lstat(join(folder, path)).catch(() => undefined)))
    return best.filter((_, index) => present[index]).slice(0, MAX_MATCHES)
  }
}
