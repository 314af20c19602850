import type { BigIntStats } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import type { ChangedFile } from '#core/changes/changes.ts'
import { foldersAbove, onDisk, textOf } from './names.ts'

/**
 * Git clears the way for a file that comes back. This finds a bystander that would go, and asks the disk, because git
 * does not list all that is there: another repository's files, for one.
 */
export async function findObstacle(folder: string, files: ChangedFile[]): Promise<string | undefined> {
  const look = (path: string) => lstat(onDisk(folder, path), { bigint: true }).catch(() => undefined)
  const returning = files.filter(({ after }) => after === null).map(({ path }) => path)
  const leaving = new Set(files.filter(({ before }) => before === null).map(({ path }) => path))
  const byLowerCase = new Map([...leaving].map((path) => [path.toLowerCase(), path]))

  /** Where the file system ignores case, a file that leaves answers to other spellings too. */
  async function leaves(path: string, { ino }: BigIntStats): Promise<boolean> {
    const twin = byLowerCase.get(path.toLowerCase())
    return leaving.has(path) || (twin !== undefined && (await look(twin))?.ino === ino)
  }

  async function firstToStay(path: string): Promise<string | undefined> {
    const found = await look(path)
    if (!found) return undefined
    if (!found.isDirectory()) return (await leaves(path, found)) ? undefined : path
    for (const name of await readdir(onDisk(folder, path), 'buffer')) {
      const stays = await firstToStay(`${path}/${textOf(name)}`)
      if (stays) return stays
    }
    return undefined
  }

  async function inTheWayOf(path: string): Promise<string | undefined> {
    for (const above of foldersAbove(path).reverse()) if (!(await look(above))?.isDirectory()) return firstToStay(above)
    return firstToStay(path)
  }

  for (const path of returning) {
    const obstacle = await inTheWayOf(path)
    if (obstacle) return obstacle
  }
  return undefined
}
