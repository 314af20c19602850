import { lstat, readdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { FolderUsage } from '#core/contract/search.ts'
import type { Paths } from '../../system/paths.ts'

/** The size of a file, or of all that a folder holds. Links are not followed, and what cannot be read counts nothing. */
async function sizeOf(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => undefined)
  if (!stats?.isDirectory()) return stats?.size ?? 0
  let bytes = 0
  // One at a time: a worktree may hold a million files, and agents need the thread pool too.
  for (const name of await readdir(path).catch(() => [])) bytes += await sizeOf(join(path, name))
  return bytes
}

const filesOf = (database: string) => [database, `${database}-wal`, `${database}-shm`]

export async function databaseSize({ database }: Paths): Promise<number> {
  return (await Promise.all(filesOf(database).map(sizeOf))).reduce((total, bytes) => total + bytes)
}

export async function folderUsage({ data, database }: Paths): Promise<FolderUsage> {
  const names = (await readdir(data)).filter((name) => !filesOf(basename(database)).includes(name))
  const entries = await Promise.all(names.map(async (name) => ({ name, bytes: await sizeOf(join(data, name)) })))
  return { folder: data, entries: entries.sort((a, b) => b.bytes - a.bytes) }
}
