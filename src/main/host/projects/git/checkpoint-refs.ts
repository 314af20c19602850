import { copySharedObjects } from './checkpoint-copies.ts'
import { type Checkpoint, checkpointSchema, writeCheckpoint, writingCheckpoints } from './checkpoints.ts'
import { lineOf } from './git.ts'
import type { Repository } from './repository.ts'
import { gitlinksIn } from './trees.ts'

const REFS = 'refs/signalbox/'

/**
 * Release 0.1.0 kept each checkpoint as a commit, `refs/signalbox/SESSION/ID`, with its record as the message. This
 * moves one session's into the checkpoint folder. The refs go last, so a move that is cut short is simply made again.
 */
export async function moveCheckpointRefs(repository: Repository, session: string): Promise<void> {
  const format = '--format=%(refname) %(contents:body)'
  const lines = lineOf(await repository.git(['for-each-ref', format, `${REFS}${session}/`])).split('\n')
  const refs = lines.filter((line) => line.startsWith(REFS)).map((line) => /^(\S+) (.*)$/s.exec(line) ?? [])
  if (refs.length === 0) return

  const writing = await writingCheckpoints(repository, session)
  const checkpoints: Checkpoint[] = []
  for (const [, ref = '', record] of refs) {
    // A ref with no record only kept a checkpoint's originals from `git gc`.
    if (!record) continue
    const checkpoint = checkpointSchema.parse(JSON.parse(record))
    // What the submodules held was not recorded, so nothing in them can be put back.
    for (const path of (await gitlinksIn(repository.git, checkpoint.tree)).keys()) checkpoint.leftOut.push(`${path}/`)
    await writeCheckpoint(repository.gitFolder, session, ref.slice(ref.lastIndexOf('/') + 1), checkpoint)
    checkpoints.push(checkpoint)
  }
  await copySharedObjects(repository.git, writing, session, checkpoints)
  const input = refs.map(([, ref]) => `delete ${ref}\n`).join('')
  await repository.git(['update-ref', '--no-deref', '--stdin'], { input })
}

/** The sessions that still have such refs in a repository. */
export async function sessionsWithRefs({ git }: Repository): Promise<Set<string>> {
  const refs = lineOf(await git(['for-each-ref', '--format=%(refname:lstrip=2)', REFS]))
  return new Set(refs.match(/^[\w-]+(?=\/)/gm))
}
