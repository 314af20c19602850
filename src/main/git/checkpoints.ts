import { z } from 'zod'
import { type Git, lineOf } from './git.ts'
import { keepOriginals } from './originals.ts'
import type { Repository } from './repository.ts'
import type { LiveSnapshot } from './snapshot.ts'

const AUTHOR = {
  GIT_AUTHOR_NAME: 'Signalbox',
  GIT_AUTHOR_EMAIL: 'signalbox@localhost',
  GIT_COMMITTER_NAME: 'Signalbox',
  GIT_COMMITTER_EMAIL: 'signalbox@localhost',
}

const checkpointSchema = z.object({
  tree: z.string().regex(/^[0-9a-f]+$/),
  leftOut: z.array(z.string()),
  originals: z.array(z.tuple([z.string(), z.string().regex(/^[0-9a-f]+$/)])).default([]),
  /** On one taken before files were put back: those files. */
  overwritten: z.array(z.string()).optional(),
})

export type Checkpoint = z.infer<typeof checkpointSchema>

const refsOf = (session: string) => `refs/signalbox/${session}/`

/** Keeps a snapshot as a commit with no parent, whose message describes it. */
export async function saveCheckpoint(
  repository: Repository,
  session: string,
  id: string,
  { tree, leftOut, uncommitted }: LiveSnapshot,
  overwritten?: string[],
): Promise<void> {
  const { git } = repository
  const originals = await keepOriginals(repository, tree, overwritten ? new Set(overwritten) : uncommitted)
  if (originals.length > 0) {
    // Git frees a blob that only a message names.
    const input = originals.map(([, blob], index) => `100644 blob ${blob}\t${index}\n`).join('')
    await git(['update-ref', `${refsOf(session)}${id}-originals`, lineOf(await git(['mktree'], { input }))])
  }
  const input = `Signalbox checkpoint\n\n${JSON.stringify({ tree, leftOut, originals, overwritten })}\n`
  const commit = await git(['commit-tree', '--no-gpg-sign', tree], { input, env: AUTHOR })
  await git(['update-ref', refsOf(session) + id, lineOf(commit)])
}

export async function readCheckpoint({ git }: Repository, session: string, id: string): Promise<Checkpoint> {
  const body = (await git(['for-each-ref', '--format=%(contents:body)', refsOf(session) + id])).toString()
  if (body === '') throw new Error('The checkpoint is no longer in the repository. The next message takes a new one.')
  return checkpointSchema.parse(JSON.parse(body))
}

export async function deleteCheckpoints(git: Git, session: string): Promise<void> {
  const input = await git(['for-each-ref', '--format=delete %(refname)', refsOf(session)])
  await git(['update-ref', '--no-deref', '--stdin'], { input })
}
