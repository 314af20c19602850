import type { ChangedFile } from '#core/changes/changes.ts'
import { fieldsOf, lineOf } from './git.ts'
import { foldersAbove } from './names.ts'
import type { Repository } from './repository.ts'
import type { Snapshot } from './snapshot.ts'

/** Both sides of a diff cross to the window whole. */
const MAX_SHOWN_MB = 2
const SUBMODULE = '160000'

function hiddenBy(leftOut: string[]): (path: string) => boolean {
  const names = new Set(leftOut)
  return (path) => names.has(path) || foldersAbove(path).some((folder) => names.has(`${folder}/`))
}

/** A file that one snapshot left out, or had in a submodule, was neither added nor deleted, whatever the trees say. */
export async function compareSnapshots(
  { git }: Pick<Repository, 'git'>,
  from: Snapshot,
  to: Snapshot,
): Promise<ChangedFile[]> {
  const options = ['-r', '-z', '--raw', '--numstat', '--no-renames', '--relative', '--ignore-submodules=none']
  const fields = fieldsOf(await git(['diff-tree', ...options, from.tree, to.tree])).values()
  const blob = (id = '') => (/[^0]/.test(id) ? id : null)
  const files = new Map<string, ChangedFile>()
  const submodules: string[] = []
  for (const field of fields) {
    if (field.startsWith(':')) {
      const [oldMode, newMode, before, after] = field.slice(1).split(' ')
      const path = fields.next().value ?? ''
      if ([oldMode, newMode].includes(SUBMODULE)) submodules.push(`${path}/`)
      else files.set(path, { path, before: blob(before), after: blob(after) })
    } else {
      const [added, removed, ...path] = field.split('\t')
      const file = files.get(path.join('\t'))
      if (file && added !== '-') file.lines = { added: Number(added), removed: Number(removed) }
    }
  }
  const isHidden = hiddenBy([...from.leftOut, ...to.leftOut, ...submodules])
  return [...files.values()].filter(({ path }) => !isHidden(path))
}

export async function readText({ git }: Pick<Repository, 'git'>, blob: string | null): Promise<string> {
  if (blob === null) return ''
  if (Number(lineOf(await git(['cat-file', '-s', blob]))) > MAX_SHOWN_MB * 1024 * 1024)
    throw new Error(`This file is larger than ${MAX_SHOWN_MB} MB. Open it in your editor.`)
  return (await git(['cat-file', 'blob', blob])).toString()
}
