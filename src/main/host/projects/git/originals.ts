import { lstat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { fieldsOf, type Git, joinFields, lineOf } from './git.ts'
import { onDisk } from './names.ts'
import { type Repository, withScratchIndex } from './repository.ts'

/** An original is put back from memory. */
const MAX_ORIGINAL_BYTES = 30 * 1024 * 1024

/** Paths, each with the blob that holds the file byte for byte. */
export type Originals = [path: string, blob: string][]

/** `hash-object` reads a path a line, and takes any byte as an octal escape. */
const quoted = (path: Buffer) =>
  `"${path.toString('latin1').replace(/[^\w/.]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"\n`

async function hashAsIs(git: Git, folder: string, paths: string[], ...flags: string[]): Promise<Originals> {
  if (paths.length === 0) return []
  const input = paths.map((path) => quoted(onDisk(folder, path))).join('')
  const blobs = lineOf(await git(['hash-object', ...flags, '--no-filters', '--stdin-paths'], { input })).split('\n')
  return paths.map((path, index) => [path, blobs[index] ?? ''])
}

/** Git converts only a file that has an attribute, unless it is told to convert the line endings of all. */
async function findConvertible({ git }: Repository, paths: Set<string>): Promise<Set<string>> {
  if (paths.size === 0 || lineOf(await git(['config', '--default=false', 'core.autocrlf'])) !== 'false') return paths
  const triples = fieldsOf(await git(['check-attr', '--all', '-z', '--stdin'], { input: joinFields([...paths]) }))
  return new Set(triples.filter((_, index) => index % 3 === 0))
}

async function findStored({ git, folder }: Repository, tree: string, paths: Set<string>): Promise<string[]> {
  if (paths.size === 0) return []
  const stored: string[] = []
  for (const entry of fieldsOf(await git(['ls-tree', '-r', '-z', tree]))) {
    const [, path] = /^100\d+ blob \w+\t(.*)$/s.exec(entry) ?? []
    if (!path || !paths.has(path)) continue
    const found = await lstat(onDisk(folder, path)).catch(() => undefined)
    if (found?.isFile() && found.size <= MAX_ORIGINAL_BYTES) stored.push(path)
  }
  return stored
}

/**
 * Stores those of these files that a checkout would not give back: line-ending rules and filters can drop things, such
 * as a notebook's outputs. What does come back is not stored again, or an encrypted file would be kept in the clear.
 */
export async function keepOriginals(repository: Repository, tree: string, paths: Set<string>): Promise<Originals> {
  const names = await findStored(repository, tree, await findConvertible(repository, paths))
  if (names.length === 0) return []
  return withScratchIndex(repository, async (git, index) => {
    const trial = `${dirname(index)}/files`
    await git(['read-tree', tree])
    await git(['checkout-index', `--prefix=${trial}/`, '-z', '--stdin'], { input: joinFields(names) })
    const present = new Map(await hashAsIs(git, repository.folder, names))
    const returned = await hashAsIs(git, `${trial}/${repository.prefix}`, names)
    const altered = returned.filter(([path, blob]) => blob !== present.get(path)).map(([path]) => path)
    return hashAsIs(git, repository.folder, altered, '-w')
  })
}
