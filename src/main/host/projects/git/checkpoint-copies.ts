import { existsSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type Checkpoint, sessionObjectFolder, storeFolderOf } from './checkpoints.ts'
import { fieldsOf, type Git, lineOf } from './git.ts'
import { asAlternates } from './object-folders.ts'
import type { Repository } from './repository.ts'
import { GITLINK, parseRawDiff } from './trees.ts'

const asLines = (lines: string[]) => lines.map((line) => `${line}\n`).join('')

/** The objects that checkpoints consist of, or only those in which they differ from a tree. */
async function objectsOf(git: Git, checkpoints: Checkpoint[], known: string | undefined): Promise<string[]> {
  const roots = checkpoints.flatMap(({ tree, originals }) => [tree, ...originals.map(([, blob]) => blob)])
  if (known === undefined) {
    const all = await git(['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--stdin'], {
      input: asLines(roots),
    })
    return lineOf(all).split('\n')
  }
  // `rev-list` would read all of the known tree first, and a prompt waits for this.
  const objects = new Set(roots)
  for (const { tree } of checkpoints) {
    const fields = fieldsOf(await git(['diff-tree', '-r', '-t', '-z', '--raw', '--no-renames', known, tree]))
    for (const { after } of fields.filter((_, at) => at % 2 === 0).map(parseRawDiff)) {
      if (after && after.mode !== GITLINK) objects.add(after.id)
    }
  }
  return [...objects]
}

async function missingOf(git: Git, objects: string[]): Promise<string[]> {
  if (objects.length === 0) return []
  const answers = await git(['cat-file', '--batch-check=%(objecttype)', '--buffer'], { input: asLines(objects) })
  return lineOf(answers).match(/^\w+(?= missing$)/gm) ?? []
}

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
  const inAll: Git = (args, options) => git(args, { ...options, env: envFor(repository.readableObjectFolders()) })
  const inOurs: Git = (args, options) =>
    git(args, { ...options, env: envFor([sessionObjectFolder(gitFolder, session)]) })

  const notOurs = await missingOf(inOurs, await objectsOf(inAll, checkpoints, whole))
  // A partial clone lacks some itself.
  const nowhere = new Set(await missingOf(inAll, notOurs))
  const lacking = notOurs.filter((id) => !nowhere.has(id))
  if (lacking.length === 0) return

  const packs = join(store, 'objects', 'pack')
  // A copy that a quit cut short has left one of these.
  for (const name of await readdir(packs)) if (name.startsWith('tmp_')) await rm(join(packs, name), { force: true })
  await inAll(['pack-objects', '--quiet', '--window=0', join(packs, 'pack')], { input: asLines(lacking) })
}
