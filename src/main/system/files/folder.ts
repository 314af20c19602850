import { statSync } from 'node:fs'
import { lstat, realpath, stat } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'

export function isMissing(error: unknown): boolean {
  return error instanceof Error && 'code' in error && (error.code === 'ENOENT' || error.code === 'ENOTDIR')
}

/** By their names alone: links are not followed. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** Whether two folders have files in common. */
export function foldersOverlap(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a)
}

/** The real path of a folder as a person names it: with `~`, stray spaces or the quotes of "Copy as path". */
export async function findFolder(name: string, home: string): Promise<Result<string>> {
  const typed = name.trim().replace(/^"(.*)"$/, '$1')
  const folder = resolve(
    home,
    typed.replace(/^~(?=$|[\\/])/, () => home),
  )
  try {
    const real = await realpath(folder)
    return (await stat(real)).isDirectory() ? ok(real) : fail(`${folder} is a file. Choose the folder that holds it.`)
  } catch (error) {
    if (isMissing(error)) return fail(`There is no folder ${folder}. Check the path, or make the folder first.`)
    return fail(`The folder ${folder} cannot be opened: ${messageOf(error)}.`)
  }
}

/** Where a path leads once links are followed, whether or not its end exists yet. */
async function destinationOf(path: string): Promise<string | undefined> {
  try {
    return await realpath(path)
  } catch (error) {
    // A link to nowhere would be written through, and `..` after a missing part could lead anywhere.
    if (!isMissing(error) || basename(path) === '..' || dirname(path) === path) return undefined
    if (await lstat(path).catch(() => undefined)) return undefined
    const parent = await destinationOf(dirname(path))
    return parent && join(parent, basename(path))
  }
}

/** A path's real place inside a folder, with forward slashes; `undefined` if it leads outside. */
export async function placeInside(folder: string, path: string): Promise<string | undefined> {
  if (path.startsWith('~')) return undefined
  // Not `resolve`: it would cancel `link/..` before the link is followed.
  const [root, real] = await Promise.all([
    destinationOf(folder),
    destinationOf(isAbsolute(path) ? path : folder + sep + path),
  ])
  if (root === undefined || real === undefined || !isWithin(root, real)) return undefined
  return relative(root, real).replaceAll(sep, '/')
}

/** Tells a folder from another that is later at its path. Gives nothing while there is none. */
export function identityOfFolder(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true })
    return `${dev}:${ino}`
  } catch {
    return undefined
  }
}
