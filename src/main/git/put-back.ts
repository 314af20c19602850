import { chmod, lstat, rmdir, unlink, writeFile } from 'node:fs/promises'
import type { ChangedFile } from '#core/changes/changes.ts'
import type { Checkpoint } from './checkpoints.ts'
import { fieldsOf, joinFields } from './git.ts'
import { foldersAbove, onDisk } from './names.ts'
import { type Repository, withScratchIndex } from './repository.ts'

const PERMISSIONS = 0o777
const OWNER_RUNS = 0o100

/** Files marked assume-unchanged or skip-worktree. No snapshot has their real contents, so none may overwrite them. */
export async function unwatchedFiles({ git }: Repository): Promise<Set<string>> {
  const entries = fieldsOf(await git(['ls-files', '-v', '-z']))
  return new Set(entries.filter((entry) => /^[a-zS]/.test(entry)).map((entry) => entry.slice('S '.length)))
}

async function removeWithEmptyFolders(folder: string, path: string): Promise<void> {
  await unlink(onDisk(folder, path))
  try {
    for (const above of foldersAbove(path)) await rmdir(onDisk(folder, above))
  } catch {
    // That folder holds something else.
  }
}

async function permissionsOf(file: Buffer): Promise<number | undefined> {
  const found = await lstat(file).catch(() => undefined)
  return found?.isFile() ? found.mode & PERMISSIONS : undefined
}

/** Git knows only whether a file can be run, and would let everyone read one that was private. */
async function keepingPermissions(files: Buffer[], write: () => Promise<unknown>): Promise<void> {
  const before = await Promise.all(files.map(permissionsOf))
  await write()
  for (const [index, file] of files.entries()) {
    const [was, is] = [before[index], await permissionsOf(file)]
    if (was === undefined || is === undefined || was === is) continue
    await chmod(file, (was ^ is) & OWNER_RUNS ? is & (was | OWNER_RUNS) : was)
  }
}

/** Makes these files what they were at a checkpoint. */
export function putBack(repository: Repository, { tree, originals }: Checkpoint, files: ChangedFile[]): Promise<void> {
  const { folder } = repository
  const written = new Set(files.filter(({ before }) => before !== null).map(({ path }) => path))
  return withScratchIndex(repository, async (git) => {
    await git(['read-tree', tree])
    for (const { path } of files) if (!written.has(path)) await removeWithEmptyFolders(folder, path)
    await keepingPermissions(
      [...written].map((path) => onDisk(folder, path)),
      async () => {
        await git(['checkout-index', '--force', '-z', '--stdin'], { input: joinFields([...written]) })
        for (const [path, blob] of originals)
          if (written.has(path)) await writeFile(onDisk(folder, path), await git(['cat-file', 'blob', blob]))
      },
    )
  })
}
