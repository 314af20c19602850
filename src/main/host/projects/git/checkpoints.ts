import { mkdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { isMissing } from '../../../system/files/folder.ts'
import { commitOf } from './git.ts'
import { type DeepSnapshot, partHolding } from './nested.ts'
import { withScratchObjects, writingTo } from './object-folders.ts'
import { keepOriginals, type Originals } from './originals.ts'
import type { Repository } from './repository.ts'

// Checkpoints hold untracked files, so they have no refs, which a mirror push or a bundle would take along. They are in
// a folder that git does not look into:
//
//   .git/signalbox/sessions/SESSION/CHECKPOINT.json   a `Checkpoint`
//   .git/signalbox/sessions/SESSION/objects, lfs      what the session's checkpoints hold and the repository lacked
//   .git/signalbox/objects                            copies of the repository's own objects that checkpoints need

const GONE = 'The checkpoint is no longer in the repository. The next message takes a new one.'

const objectId = z.string().regex(/^[0-9a-f]+$/)

export const checkpointSchema = z.object({
  tree: objectId,
  leftOut: z.array(z.string()),
  originals: z.array(z.tuple([z.string(), objectId])).default([]),
  /** On one taken before files were put back: those files. */
  overwritten: z.array(z.string()).optional(),
  /** The commit that was checked out, and when, in seconds since 1970. */
  head: z.object({ commit: objectId, time: z.number() }).optional(),
})

export type Checkpoint = z.infer<typeof checkpointSchema>

export const storeFolderOf = (gitFolder: string): string => join(gitFolder, 'signalbox')

const sessionFolderOf = (gitFolder: string, session: string) => join(storeFolderOf(gitFolder), 'sessions', session)

/** Where the objects of a session's checkpoints are. */
export const objectFoldersOf = (gitFolder: string, session: string): string[] =>
  [sessionFolderOf(gitFolder, session), storeFolderOf(gitFolder)].map((folder) => join(folder, 'objects'))

/** Lends the repository with a session's checkpoints readable in it. Nothing that `use` writes is kept. */
export const readingCheckpoints = <T>(
  repository: Repository,
  session: string,
  use: (repository: Repository) => Promise<T>,
): Promise<T> => withScratchObjects(repository, objectFoldersOf(repository.gitFolder, session), use)

/** The repository, with all that git writes going to a session's checkpoints. */
export async function writingCheckpoints(repository: Repository, session: string): Promise<Repository> {
  const { gitFolder } = repository
  const folder = sessionFolderOf(gitFolder, session)
  await mkdir(join(storeFolderOf(gitFolder), 'sessions'), { recursive: true })
  await mkdir(join(storeFolderOf(gitFolder), 'objects', 'pack'), { recursive: true })
  // A file that only its owner can read must not be open to others here.
  await mkdir(folder, { recursive: true, mode: 0o700 })
  return writingTo(repository, folder, objectFoldersOf(gitFolder, session))
}

/** Each repository has filters and line-ending rules of its own. */
async function originalsIn(snapshot: DeepSnapshot, paths: Iterable<string>): Promise<Originals> {
  const originals: Originals = []
  for (const [part, held] of Map.groupBy(paths, (path) => partHolding(snapshot, path))) {
    if (!part) continue
    const names = new Set(held.map((path) => path.slice(part.path.length)).filter(Boolean))
    for (const [name, blob] of await keepOriginals(part.repository, part.tree, names))
      originals.push([part.path + name, blob])
  }
  return originals
}

export function writeCheckpoint(gitFolder: string, session: string, id: string, checkpoint: Checkpoint): Promise<void> {
  return writeFile(join(sessionFolderOf(gitFolder, session), `${id}.json`), JSON.stringify(checkpoint))
}

/** The repository, and the snapshot of it, must come from `writingCheckpoints`. */
export async function saveCheckpoint(
  repository: Repository,
  session: string,
  id: string,
  snapshot: DeepSnapshot,
  overwritten?: string[],
): Promise<Checkpoint> {
  const [originals, commit] = await Promise.all([
    originalsIn(snapshot, overwritten ?? snapshot.uncommitted),
    commitOf(repository.git, 'HEAD'),
  ])
  const head = commit ? { commit, time: Math.floor(Date.now() / 1000) } : undefined
  const checkpoint = { tree: snapshot.tree, leftOut: snapshot.leftOut, originals, overwritten, head }
  await writeCheckpoint(repository.gitFolder, session, id, checkpoint)
  return checkpoint
}

export async function readCheckpoint({ gitFolder }: Repository, session: string, id: string): Promise<Checkpoint> {
  try {
    const text = await readFile(join(sessionFolderOf(gitFolder, session), `${id}.json`), 'utf8')
    return checkpointSchema.parse(JSON.parse(text))
  } catch (error) {
    throw isMissing(error) ? new Error(GONE) : error
  }
}

/** The copies of the repository's objects go with the last session. */
export async function deleteCheckpoints(gitFolder: string, session: string): Promise<void> {
  await rm(sessionFolderOf(gitFolder, session), { recursive: true, force: true })
  const wasLast = await rmdir(join(storeFolderOf(gitFolder), 'sessions')).then(
    () => true,
    () => false,
  )
  if (wasLast) await rm(storeFolderOf(gitFolder), { recursive: true, force: true })
}

/** Where a session's checkpoints can be read without the repository. */
export const sessionObjectFolder = (gitFolder: string, session: string): string =>
  join(sessionFolderOf(gitFolder, session), 'objects')
