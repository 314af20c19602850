import { fieldsOf, type Git, joinFields, lineOf } from './git.ts'
import { type Repository, withScratchIndex } from './repository.ts'

/** The mode of a gitlink: the entry that names a submodule's commit in place of its files. */
export const GITLINK = '160000'

export interface TreeEntry {
  mode: string
  id: string
}

/** How one path differs between two trees. A side is missing where the path does not exist. */
export interface TreeChange {
  path: string
  before?: TreeEntry
  after?: TreeEntry
}

/** The folders of a tree and its gitlinks, at any depth, from the folder that git runs in. */
export async function foldersIn(git: Git, tree: string): Promise<(TreeEntry & { path: string })[]> {
  const entries = fieldsOf(await git(['ls-tree', '-r', '-d', '-z', tree])).map((entry) => {
    const [mode = '', , id = ''] = entry.slice(0, entry.indexOf('\t')).split(' ')
    return { mode, id, path: entry.slice(entry.indexOf('\t') + 1) }
  })
  // Below the top, git also lists the folders that lead there, as `../` and `./`.
  return entries.filter(({ path }) => !path.endsWith('/'))
}

/** The commit that each gitlink of a tree names, by its path. */
export async function gitlinksIn(git: Git, tree: string): Promise<Map<string, string>> {
  const gitlinks = (await foldersIn(git, tree)).filter(({ mode }) => mode === GITLINK)
  return new Map(gitlinks.map(({ path, id }) => [path, id]))
}

/** Reads the field that precedes a path in git's raw diff format. */
export function parseRawDiff(field: string): Omit<TreeChange, 'path'> {
  const [oldMode = '', newMode = '', oldId = '', newId = ''] = field.slice(1).split(' ')
  const entry = (mode: string, id: string) => (/[^0]/.test(id) ? { mode, id } : undefined)
  return { before: entry(oldMode, oldId), after: entry(newMode, newId) }
}

/** Paths are from the top of the two trees, wherever git runs. */
export async function changesBetween(git: Git, from: string, to: string): Promise<TreeChange[]> {
  const options = ['-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none']
  const fields = fieldsOf(await git(['diff-tree', ...options, from, to, '--', ':/'])).values()
  const changes: TreeChange[] = []
  for (const field of fields) changes.push({ ...parseRawDiff(field), path: fields.next().value ?? '' })
  return changes
}

/** Gives a tree that has these other trees at these paths, in place of any gitlink there. */
export async function graft(repository: Repository, tree: string, subtrees: Map<string, string>): Promise<string> {
  if (subtrees.size === 0) return tree
  return withScratchIndex(repository, async (git) => {
    await git(['read-tree', tree])
    await git(['update-index', '--force-remove', '-z', '--stdin'], { input: joinFields([...subtrees.keys()]) })
    for (const [path, subtree] of subtrees) await git(['read-tree', `--prefix=${repository.prefix}${path}/`, subtree])
    return lineOf(await git(['write-tree']))
  })
}

/** Gives a tree in which these files, named from the top, are as another tree has them, or missing if it lacks them. */
export async function withFilesOf(
  repository: Repository,
  tree: string,
  other: string,
  paths: string[],
): Promise<string> {
  if (paths.length === 0) return tree
  const wanted = new Set(paths)
  const entries = (await changesBetween(repository.git, tree, other))
    .filter(({ path }) => wanted.has(path))
    // A mode of 0 removes an entry.
    .map(({ path, before, after }) => (after ? `${after.mode} ${after.id}\t${path}` : `0 ${before?.id}\t${path}`))
  return withScratchIndex(repository, async (git) => {
    await git(['read-tree', tree])
    await git(['update-index', '-z', '--index-info'], { input: joinFields(entries) })
    return lineOf(await git(['write-tree']))
  })
}
