import { existsSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { FolderListing } from '#core/contract/hosts.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { GitRunner } from './git/git-runner.ts'

/** More than anyone reads through. The path can still be typed. */
const MAX_FOLDERS = 500

const leadsToFolder = (link: string) =>
  stat(link).then(
    (found) => found.isDirectory(),
    () => false,
  )

/** The folders inside one that a person has named. */
export async function listFolders(typed: string, home: string): Promise<Result<FolderListing>> {
  const found = await findFolder(typed, home)
  if (!found.ok) return found
  const folder = found.value
  try {
    const names: string[] = []
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (entry.name.startsWith('.')) continue
      const isFolder = entry.isSymbolicLink() ? await leadsToFolder(join(folder, entry.name)) : entry.isDirectory()
      if (isFolder) names.push(entry.name)
    }
    names.sort(new Intl.Collator('en', { numeric: true }).compare)
    const parent = dirname(folder) === folder ? undefined : dirname(folder)
    return ok({ folder, parent, names: names.slice(0, MAX_FOLDERS), more: names.length > MAX_FOLDERS })
  } catch (error) {
    return fail(`The folder ${folder} cannot be read: ${messageOf(error)}.`)
  }
}

/** Gives the new folder, which is named after the repository. */
export async function cloneRepository(
  gitRunner: GitRunner,
  url: string,
  inside: string,
  home: string,
): Promise<Result<string>> {
  const parent = await findFolder(inside, home)
  if (!parent.ok) return parent
  const name = url
    .replace(/[\\/]*(\.git)?[\\/]*$/, '')
    .split(/[\\/:]/)
    .at(-1)
  if (!name || name.startsWith('.')) return fail(`${url} does not end in the name of a repository.`)
  const folder = join(parent.value, name)
  if (existsSync(folder)) return fail(`${folder} is there already. Choose it, or clone into another folder.`)
  try {
    await gitRunner.within(parent.value)(['clone', '--quiet', '--', url, folder])
    return ok(folder)
  } catch (error) {
    return fail(`The repository could not be cloned. ${messageOf(error)}`)
  }
}
