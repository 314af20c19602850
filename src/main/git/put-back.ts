import { rmdir, unlink } from 'node:fs/promises'
import { join } from 'node:path'
import type { ChangedFile } from '#core/changes/changes.ts'
import { foldersAbove } from './compare.ts'
import { fieldsOf, joinFields } from './git.ts'
import { type Repository, withScratchIndex } from './repository.ts'
import type { Snapshot } from './snapshot.ts'

/** Where a file has become a folder or a folder a file, git clears the way. This finds a bystander that would go. */
export function findObstacle(files: ChangedFile[], bystanders: string[]): string | undefined {
  const returning = new Set(files.filter(({ after }) => after === null).map(({ path }) => path))
  const needed = new Set([...returning].flatMap(foldersAbove))
  return bystanders.find((name) => needed.has(name) || foldersAbove(name).some((folder) => returning.has(folder)))
}

/** Files marked assume-unchanged or skip-worktree. No snapshot has their real contents, so none may overwrite them. */
export async function unwatchedFiles({ git }: Repository): Promise<Set<string>> {
  const entries = fieldsOf(await git(['ls-files', '-v', '-z']))
  return new Set(entries.filter((entry) => /^[a-zS]/.test(entry)).map((entry) => entry.slice('S '.length)))
}

async function removeWithEmptyFolders(folder: string, path: string): Promise<void> {
  await unlink(join(folder, path))
  try {
    for (const above of foldersAbove(path)) await rmdir(join(folder, above))
  } catch {
    // That folder holds something else.
  }
}

/** Makes these files what they were in a snapshot. */
export function putBack(repository: Repository, { tree }: Snapshot, files: ChangedFile[]): Promise<void> {
  return withScratchIndex(repository, async (git) => {
    await git(['read-tree', tree])
    for (const { path, before } of files) if (before === null) await removeWithEmptyFolders(repository.folder, path)
    const input = joinFields(files.filter(({ before }) => before !== null).map(({ path }) => path))
    await git(['checkout-index', '--force', '-z', '--stdin'], { input })
  })
}
