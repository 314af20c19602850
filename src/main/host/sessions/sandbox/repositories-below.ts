import { readdir } from 'node:fs/promises'
import { join } from 'node:path'

/** Each start of a sandbox pays for the search. These reach `src/github.com/owner/name`, among thousands. */
const MAX_DEPTH = 4
const MAX_FOLDERS = 5000
/** Each takes a few mounts, of which a sandbox can have some thousands. */
const MAX_REPOSITORIES = 200

/** The repositories in a folder, itself included, the nearest first. `except` is not entered. */
export async function findRepositories(top: string, except: string): Promise<string[]> {
  const repositories: string[] = []
  const folders = [{ path: top, depth: 0 }]
  for (const { path, depth } of folders) {
    const entries = await readdir(path, { withFileTypes: true }).catch(() => [])
    const isRepository = entries.some(({ name }) => name === '.git')
    if (isRepository) repositories.push(path)
    if (depth === MAX_DEPTH || (isRepository && depth > 0)) continue
    for (const entry of entries) {
      const below = join(path, entry.name)
      const isSearched = entry.isDirectory() && !['.git', 'node_modules'].includes(entry.name) && below !== except
      if (isSearched && folders.length < MAX_FOLDERS) folders.push({ path: below, depth: depth + 1 })
    }
  }
  return repositories.slice(0, MAX_REPOSITORIES)
}
