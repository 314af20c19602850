import { chmod, lstat, rmdir, unlink, writeFile } from 'node:fs/promises'
import type { ChangedFile } from '#core/changes/changes.ts'
import type { Checkpoint } from './checkpoints.ts'
import { fieldsOf, type Git, joinFields } from './git.ts'
import { foldersAbove, onDisk } from './names.ts'
import { type DeepSnapshot, partHolding, type SnapshotPart } from './nested.ts'
import { type Repository, withScratchIndex } from './repository.ts'

const PERMISSIONS = 0o777
const OWNER_RUNS = 0o100

/** The files that are marked assume-unchanged or skip-worktree, whose edits git does not see. */
export async function unwatchedIn(git: Git): Promise<string[]> {
  const entries = fieldsOf(await git(['ls-files', '-v', '-z']))
  return entries.filter((entry) => /^[a-zS]/.test(entry)).map((entry) => entry.slice('S '.length))
}

/** No snapshot has the real contents of these files, so none may overwrite them. */
export async function unwatchedFiles({ parts }: DeepSnapshot): Promise<Set<string>> {
  const files = new Set<string>()
  for (const { path, repository } of parts) for (const name of await unwatchedIn(repository.git)) files.add(path + name)
  return files
}

/** A submodule's folder stays even when it is empty, or git would take the submodule for deleted. */
async function removeWithEmptyFolders(folder: string, path: string, gitlinks: string[]): Promise<void> {
  await unlink(onDisk(folder, path))
  try {
    for (const above of foldersAbove(path)) {
      if (gitlinks.includes(above)) return
      await rmdir(onDisk(folder, above))
    }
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
    const was = before[index]
    const is = await permissionsOf(file)
    if (was === undefined || is === undefined || was === is) continue
    await chmod(file, (was ^ is) & OWNER_RUNS ? is & (was | OWNER_RUNS) : was)
  }
}

/** Each repository writes its own files, with its own filters and line-ending rules. */
function checkOut({ path, repository }: SnapshotPart, tree: string, paths: string[]): Promise<void> {
  return withScratchIndex(repository, async (git) => {
    await git(['read-tree', tree])
    const input = joinFields(paths.map((name) => name.slice(path.length)))
    await git(['checkout-index', '--force', '-z', '--stdin'], { input })
  })
}

/** Makes these files what they were at a checkpoint. `now` is the snapshot that they were chosen by. */
export async function putBack(
  { folder, prefix, git }: Repository,
  { tree, originals }: Checkpoint,
  now: DeepSnapshot,
  files: ChangedFile[],
): Promise<void> {
  const written = new Set(files.filter(({ before }) => before !== null).map(({ path }) => path))
  for (const { path } of files) if (!written.has(path)) await removeWithEmptyFolders(folder, path, now.gitlinks)
  await keepingPermissions(
    [...written].map((path) => onDisk(folder, path)),
    async () => {
      for (const [part, paths] of Map.groupBy(written, (path) => partHolding(now, path)))
        if (part) await checkOut(part, part.path === '' ? tree : `${tree}:${prefix}${part.path}`, paths)
      for (const [path, blob] of originals)
        if (written.has(path)) await writeFile(onDisk(folder, path), await git(['cat-file', 'blob', blob]))
    },
  )
}
