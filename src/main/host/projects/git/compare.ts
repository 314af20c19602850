import type { ChangedFile, FileMode } from '#core/changes/changes.ts'
import { fieldsOf, type Git } from './git.ts'
import { POINTER_LINES, readPointers } from './lfs.ts'
import { foldersAbove } from './names.ts'
import type { Repository } from './repository.ts'
import type { Snapshot } from './snapshot.ts'
import { GITLINK, parseRawDiff } from './trees.ts'

const MODES: Record<string, FileMode> = { 100755: 'executable', 120000: 'link', [GITLINK]: 'submodule' }

function hiddenBy(leftOut: string[]): (path: string) => boolean {
  const names = new Set(leftOut)
  return (path) => names.has(path) || foldersAbove(path).some((folder) => names.has(`${folder}/`))
}

async function diffTrees(git: Git, from: string, to: string, ...flags: string[]): Promise<ChangedFile[]> {
  const options = ['-r', '-z', '--raw', '--numstat', '--relative', '--ignore-submodules=none', ...flags]
  const fields = fieldsOf(await git(['diff-tree', ...options, from, to])).values()
  const next = () => fields.next().value ?? ''
  const files = new Map<string, ChangedFile>()
  for (const field of fields) {
    if (field.startsWith(':')) {
      const { before, after } = parseRawDiff(field)
      const renamed = /R\d+$/.test(field) ? { renamedFrom: next() } : {}
      const file: ChangedFile = { ...renamed, path: next(), before: before?.id ?? null, after: after?.id ?? null }
      const [was, is] = [before, after].map((side) => side && (MODES[side.mode] ?? 'file'))
      if (was && is && was !== is) file.modes = { before: was, after: is }
      if (was === 'submodule' || is === 'submodule') file.submodule = true
      files.set(file.path, file)
    } else {
      const [added, removed, ...name] = field.split('\t')
      // The counts of a rename have no name, and its two names follow.
      const file = files.get(name.join('\t') || [next(), next()][1] || '')
      if (file && !file.submodule && added !== '-') file.lines = { added: Number(added), removed: Number(removed) }
    }
  }
  return [...files.values()]
}

/** Each path by itself. A file that one snapshot left out was neither added nor deleted, whatever the trees say. */
export async function compareSnapshots(
  { git }: Pick<Repository, 'git'>,
  from: Snapshot,
  to: Snapshot,
): Promise<ChangedFile[]> {
  const isHidden = hiddenBy([...from.leftOut, ...to.leftOut])
  return (await diffTrees(git, from.tree, to.tree, '--no-renames')).filter(({ path }) => !isHidden(path))
}

async function joinRenames(git: Git, from: Snapshot, to: Snapshot, files: ChangedFile[]): Promise<ChangedFile[]> {
  if (!files.some(({ before }) => before === null) || !files.some(({ after }) => after === null)) return files
  const byPath = new Map(files.map((file) => [file.path, file]))
  for (const rename of await diffTrees(git, from.tree, to.tree, '--find-renames', '--diff-filter=R')) {
    const { path, renamedFrom = '' } = rename
    if (!byPath.has(path) || !byPath.has(renamedFrom)) continue
    byPath.delete(renamedFrom)
    byPath.set(path, rename)
  }
  return [...byPath.values()]
}

/** A side cannot lose or gain more lines than it has, and a pointer has few. */
function mayBePointer({ submodule, lines }: ChangedFile): boolean {
  return !submodule && (!lines || Math.min(lines.added, lines.removed) <= POINTER_LINES)
}

/** Gives each file that is in Git LFS its sizes, in place of its pointer's lines. */
export async function withLfsSizes(git: Git, files: ChangedFile[]): Promise<ChangedFile[]> {
  const blobs = files.filter(mayBePointer).flatMap(({ before, after }) => [before, after])
  const pointers = await readPointers(git, blobs)
  return files.map((file) => {
    const [before, after] = [file.before, file.after].map((blob) => pointers.get(blob ?? '')?.size)
    return before === undefined && after === undefined ? file : { ...file, lines: undefined, lfs: { before, after } }
  })
}

/** The comparison as a person reads it: a rename is one entry, and a file in Git LFS has sizes in place of lines. */
export async function describeChanges(
  repository: Pick<Repository, 'git'>,
  from: Snapshot,
  to: Snapshot,
): Promise<ChangedFile[]> {
  const { git } = repository
  return withLfsSizes(git, await joinRenames(git, from, to, await compareSnapshots(repository, from, to)))
}
