import { existsSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type Checkpoint, sessionObjectFolder, storeFolderOf } from './checkpoints.ts'
import { type Git, lineOf } from './git.ts'
import { asAlternates } from './object-folders.ts'
import type { Repository } from './repository.ts'

const asLines = (lines: string[]) => lines.map((line) => `${line}\n`).join('')

/**
 * A checkpoint shares objects with the repository, and `git gc` deletes those once no branch needs them. This copies
 * the ones that are not copied yet. `whole` is a tree of the same session that is known to lack nothing.
 * Only one copy may run at a time for a repository.
 */
export async function copySharedObjects(
  git: Git,
  repository: Pick<Repository, 'gitFolder' | 'objectFormat' | 'readableObjectFolders'>,
  session: string,
  checkpoints: Checkpoint[],
  whole?: string,
): Promise<void> {
  const { gitFolder, objectFormat } = repository
  const store = storeFolderOf(gitFolder)
  // As a repository of its own it has no remote, so asking for an object that a partial clone lacks fetches nothing.
  if (!existsSync(join(store, 'HEAD'))) {
    await git(['init', '--quiet', '--bare', '--template=', store], {
      env: { GIT_DIR: store, GIT_DEFAULT_HASH: objectFormat },
    })
  }
  const envFor = (folders: string[]) => ({ GIT_DIR: store, GIT_ALTERNATE_OBJECT_DIRECTORIES: asAlternates(folders) })
  const withAll = envFor(repository.readableObjectFolders())
  const withOurs = envFor([sessionObjectFolder(gitFolder, session)])

  const roots = checkpoints.flatMap(({ tree, originals }) => [tree, ...originals.map(([, blob]) => blob)])
  const needed = await git(['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--stdin'], {
    input: asLines(whole ? [...roots, `^${whole}`] : roots),
    env: withAll,
  })
  if (needed.length === 0) return
  const answers = await git(['cat-file', '--batch-check=%(objecttype)', '--buffer'], { input: needed, env: withOurs })
  const lacking = lineOf(answers).match(/^\w+(?= missing$)/gm)
  if (!lacking) return

  const packs = join(store, 'objects', 'pack')
  // A copy that a quit cut short has left one of these.
  for (const name of await readdir(packs)) if (name.startsWith('tmp_')) await rm(join(packs, name), { force: true })
  await git(['pack-objects', '--quiet', '--window=0', join(packs, 'pack')], { input: asLines(lacking), env: withAll })
}
