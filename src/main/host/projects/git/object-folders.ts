import { mkdir } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import type { Git } from './git.ts'
import { type Repository, withScratchFolder } from './repository.ts'

/** The value of `GIT_ALTERNATE_OBJECT_DIRECTORIES`, where git reads a quoted name as C would. */
export function asAlternates(objectFolders: Iterable<string>): string {
  const quoted = (folder: string) => (folder.includes(delimiter) ? `"${folder.replace(/["\\]/g, '\\$&')}"` : folder)
  return [...objectFolders].map(quoted).join(delimiter)
}

/**
 * The same repository, but whatever git or Git LFS would add to it goes into `folder`, as `objects` and `lfs`. The
 * repositories opened inside it write there too, and all of them read each other's objects and those of `readable`.
 */
export async function writingTo(
  repository: Repository,
  folder: string,
  readable: string[] = [],
  settings: string[] = [],
): Promise<Repository> {
  const objectFolder = join(folder, 'objects')
  await mkdir(objectFolder, { recursive: true })
  const objectFolders = new Set([objectFolder, ...readable])

  function redirect(original: Repository): Repository {
    objectFolders.add(original.objectFolder)
    const git: Git = (args, options) => {
      const env = { GIT_OBJECT_DIRECTORY: objectFolder, GIT_ALTERNATE_OBJECT_DIRECTORIES: asAlternates(objectFolders) }
      // A checkout needs the user's own LFS storage, wherever that is. LFS finds ours beside the alternates.
      const storage = args[0] === 'checkout-index' ? [] : ['-c', `lfs.storage=${join(folder, 'lfs')}`]
      return original.git([...settings, ...storage, ...args], { ...options, env: { ...options?.env, ...env } })
    }
    async function openNested(path: string): Promise<Repository> {
      return redirect(await original.openNested(path))
    }
    return { ...original, git, openNested, readableObjectFolders: () => [...objectFolders] }
  }
  return redirect(repository)
}

/** As `writingTo`, for a folder that is soon deleted. Compressing its objects would take longer than it saves. */
export function writingToScratch(repository: Repository, scratch: string, readable: string[]): Promise<Repository> {
  return writingTo(repository, scratch, readable, ['-c', 'core.looseCompression=0'])
}

/** For looking: the objects that `use` makes are gone when it ends, and the repository gains none. */
export function withScratchObjects<T>(
  repository: Repository,
  readable: string[],
  use: (repository: Repository) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => use(await writingToScratch(repository, scratch, readable)))
}
