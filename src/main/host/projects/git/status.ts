import { fieldsOf } from './git.ts'
import type { Repository } from './repository.ts'

const STATUS = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames']

export interface StatusEntry {
  /** Git's two letters: for the index, and for the file on the disk. */
  code: string
  /** From the folder. That of an ignored folder, or of another repository, ends in a slash. */
  path: string
}

/**
 * Each file of the folder that differs from the index or from HEAD. With no prefix, the folder is the top. `gitlinks`
 * adds the submodules that are at another commit. What is inside a submodule is never listed.
 */
export async function readStatus(
  { git, prefix = '' }: Pick<Repository, 'git'> & { prefix?: string },
  { ignored = false, gitlinks = false } = {},
): Promise<StatusEntry[]> {
  const submodules = `--ignore-submodules=${gitlinks ? 'dirty' : 'all'}`
  const output = await git([...STATUS, submodules, ...(ignored ? ['--ignored=matching'] : []), '--', '.'])
  return fieldsOf(output).map((entry) => ({ code: entry.slice(0, 2), path: entry.slice('XY '.length + prefix.length) }))
}
