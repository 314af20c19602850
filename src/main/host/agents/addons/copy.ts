import { copyFile, lstat, mkdir, readdir, stat, symlink } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { fail, ok, type Result } from '#core/result.ts'
import { placeInside } from '../../../system/files/folder.ts'

/** Room for an agent with its dependencies. More than this is the wrong folder, or better linked. */
const MAX_MB = 256
const MAX_ENTRIES = 20_000

type Entry = { path: string } & ({ kind: 'folder' | 'file' } | { kind: 'link'; to: string })

/** Looks at everything first, so that a refusal costs no copying. */
async function survey(source: string, skipped: string[]): Promise<Result<Entry[]>> {
  const entries: Entry[] = [{ kind: 'folder', path: '' }]
  let bytes = 0
  for (const parent of entries) {
    if (parent.kind !== 'folder') continue
    for (const name of await readdir(join(source, parent.path))) {
      if (skipped.includes(name)) continue
      const path = join(parent.path, name)
      const stats = await lstat(join(source, path))
      if (stats.isDirectory()) entries.push({ kind: 'folder', path })
      else if (stats.isFile()) entries.push({ kind: 'file', path })
      else if (stats.isSymbolicLink()) {
        const to = await placeInside(source, join(source, path))
        // Editors mark open files with links to nowhere, and package managers link what is only needed for types.
        const harmless = path.includes('node_modules') || !(await stat(join(source, path)).catch(() => undefined))
        if (to !== undefined) entries.push({ kind: 'link', path, to })
        else if (!harmless) return fail(`${path} is a link that leads outside the addon. Put the file itself there.`)
      }
      bytes += stats.size
      if (bytes > MAX_MB * 2 ** 20 || entries.length > MAX_ENTRIES) {
        return fail(`${source} holds more than ${MAX_MB} MB or ${MAX_ENTRIES} files. Install it as a link.`)
      }
    }
  }
  return ok(entries)
}

/** Copies a folder, without the names in `skipped`. A link is never followed; one that stays inside is made again. */
export async function copyFolder(source: string, destination: string, skipped: string[]): Promise<Result<void>> {
  const entries = await survey(source, skipped)
  if (!entries.ok) return entries
  for (const entry of entries.value) {
    const path = join(destination, entry.path)
    if (entry.kind === 'link') await symlink(relative(dirname(path), join(destination, entry.to)) || '.', path)
    else if (entry.kind === 'folder') await mkdir(path)
    else await copyFile(join(source, entry.path), path)
  }
  return ok()
}
