import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { fieldsOf, type Git, lineOf } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { onDisk } from '../projects/git/names.ts'
import { unwatchedIn } from '../projects/git/put-back.ts'

/** With `core.ignoreStat` every file is marked, so they are hashed many at a time. This many fit a command line. */
const PATHS_AT_ONCE = 100

async function hiddenEditsIn(git: Git, top: string): Promise<string[]> {
  const present: string[] = []
  for (const path of await unwatchedIn(git)) {
    // A sparse checkout marks all the files that it leaves out.
    if ((await lstat(onDisk(top, path)).catch(() => undefined))?.isFile()) present.push(path)
  }
  if (present.length === 0) return []

  const entries = fieldsOf(await git(['ls-files', '-z', '--stage']))
  const staged = new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(' ')[1]]))
  const edited: string[] = []
  for (let start = 0; start < present.length; start += PATHS_AT_ONCE) {
    const paths = present.slice(start, start + PATHS_AT_ONCE)
    const hashes = lineOf(await git(['hash-object', '--', ...paths])).split('\n')
    edited.push(...paths.filter((path, index) => staged.get(path) !== hashes[index]))
  }
  return edited
}

/** Edits to files that are marked assume-unchanged or skip-worktree, which git neither shows nor commits. */
export async function findHiddenEdits(gitRunner: GitRunner, worktree: string, submodules: string[]): Promise<string[]> {
  const edited: string[] = []
  for (const path of ['', ...submodules]) {
    const top = join(worktree, path)
    const names = await hiddenEditsIn(gitRunner.inside(worktree, path), top)
    edited.push(...names.map((name) => (path ? `${path}/${name}` : name)))
  }
  return edited
}
