// When git switches branch in a sandbox, it cannot replace a guarded file, and goes on without. The old text then looks
// like a change, and the next commit would undo the newer one. This finds such files, and updates them from outside.
import { lstat, rm } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { isWithin } from '../../../system/files/folder.ts'
import { fieldsOf, type Git, joinFields, lineOf } from '../../projects/git/git.ts'

export interface StaleFiles {
  /** A confined process has tried to change a guarded path. Until then, nothing is looked for. */
  suspect(): void
  /** Those that git has newer versions of, from the top of the workspace. `first` runs before any search. */
  find(first: () => Promise<unknown>): Promise<string[]>
  /** Ends the suspicion, whichever files are named. */
  update(paths: string[]): Promise<void>
}

/** `guarded` are absolute paths. `git` runs at the top of the workspace. */
export async function watchStaleFiles(git: Git, top: string, guarded: string[]): Promise<StaleFiles> {
  const pathspecs = guarded.filter((path) => isWithin(top, path)).map((path) => `:(literal)${relative(top, path)}`)
  let isSuspect = false

  /** The blob of each guarded file in the index. A plain folder has none. */
  async function readIndex(): Promise<Map<string, string>> {
    const listed =
      pathspecs.length > 0 ? await git(['ls-files', '-z', '-s', '--', ...pathspecs]).then(fieldsOf, () => []) : []
    return new Map(listed.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(' ', 2)[1] ?? '']))
  }

  async function blobOnDisk(path: string): Promise<string | undefined> {
    const stats = await lstat(join(top, path)).catch(() => undefined)
    return stats && (stats.isFile() ? lineOf(await git(['hash-object', '--', path])) : 'no file')
  }

  const atStart = await readIndex()

  /** A file that the user has edited is never among them, so an update loses nothing. */
  async function staleAmong(paths: Iterable<string>, index: Map<string, string>): Promise<string[]> {
    const stale: string[] = []
    for (const path of paths) {
      const before = atStart.get(path)
      if (index.get(path) !== before && (await blobOnDisk(path)) === before) stale.push(path)
    }
    return stale
  }

  return {
    suspect() {
      isSuspect = true
    },

    async find(first) {
      if (!isSuspect) return []
      await first()
      const index = await readIndex()
      const stale = await staleAmong(new Set([...atStart.keys(), ...index.keys()]), index)
      isSuspect = stale.length > 0
      return stale
    },

    async update(paths) {
      isSuspect = false
      const index = await readIndex()
      const { kept = [], removed = [] } = Object.groupBy(await staleAmong(paths, index), (path) =>
        index.has(path) ? 'kept' : 'removed',
      )
      for (const path of removed) await rm(join(top, path))
      await git(['checkout-index', '--force', '--index', '-z', '--stdin'], { input: joinFields(kept) })
    },
  }
}
