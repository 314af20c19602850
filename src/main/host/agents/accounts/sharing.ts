// An account shares the default account's settings through links, so that a rule which is added later holds for both.
import { existsSync } from 'node:fs'
import { mkdir, readlink, rmdir, symlink, unlink } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { realPathOf } from '../../../system/files/checkout.ts'

export interface Sharing {
  /** The default account's folder. */
  from: string
  to: string
  /** A folder's name ends in a slash. */
  names: string[]
}

/** Gives whether the account has the default one's file or folder now, or there is nothing to have. */
async function link({ from, to }: Sharing, name: string): Promise<boolean> {
  const isFolder = name.endsWith('/')
  const [target, path] = [resolve(from, name), resolve(to, name)]
  // Otherwise the agent would make an empty folder of its own there.
  if (isFolder) await mkdir(target, { recursive: true })
  if (!existsSync(target) || realPathOf(path) === realPathOf(target)) return true
  // Only an empty folder can be removed this way.
  if (isFolder) await rmdir(path).catch(() => {})
  try {
    await symlink(target, path, isFolder ? 'junction' : 'file')
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return realPathOf(path) === realPathOf(target)
    throw error
  }
}

/** Makes the links that are missing. Gives the names for which the account has something of its own, which stays. */
export async function share(sharing: Sharing): Promise<string[]> {
  const isShared = await Promise.all(sharing.names.map((name) => link(sharing, name)))
  return sharing.names.filter((_, index) => !isShared[index])
}

/** Removes those links, and nothing else. */
export async function stopSharing({ from, to, names }: Sharing): Promise<void> {
  for (const name of names) {
    const path = resolve(to, name)
    const target = await readlink(path).catch(() => undefined)
    if (target !== undefined && resolve(target) === resolve(from, name)) await unlink(path)
  }
}

export const sharedPaths = ({ from, names }: Sharing): string[] => names.map((name) => join(from, name))
