import { setTimeout as delay } from 'node:timers/promises'
import { createKeyedQueue } from '../../../system/keyed-queue.ts'
import type { Environment } from '../../processes/environment.ts'
import { copySharedObjects } from '../git/checkpoint-copies.ts'
import { moveCheckpointRefs, sessionsWithRefs } from '../git/checkpoint-refs.ts'
import { type Checkpoint, deleteCheckpoints, saveCheckpoint } from '../git/checkpoints.ts'
import type { DeepSnapshot } from '../git/nested.ts'
import { findGit, openGitFolder, type Repository } from '../git/repository.ts'

/** The first copy in a large repository takes longer, and goes on while the agent works. */
const COPY_WAIT_MS = 1000

/** Saves and deletes checkpoints, and does the upkeep of each repository's checkpoint folder one job at a time. */
export interface CheckpointStore {
  /** The repository, and the snapshot of it, must come from `writingCheckpoints`. */
  save(repository: Repository, session: string, id: string, now: DeepSnapshot, overwritten?: string[]): Promise<void>
  /** Moves the checkpoints that a repository still has as refs. It looks once for each repository. */
  moveRefs(gitFolder: string): Promise<void>
  delete(gitFolder: string, session: string): Promise<void>
  /** Resolves when the upkeep so far has ended. */
  settled(): Promise<unknown>
}

export function createCheckpointStore(
  loginEnvironment: () => Promise<Environment>,
  closing: AbortSignal,
): CheckpointStore {
  const upkeep = createKeyedQueue()
  const moves = new Map<string, Promise<void>>()
  /** For each session, the last tree whose objects were all copied. The next copy looks only at what differs. */
  const copiedTrees = new Map<string, string>()

  async function copy(repository: Repository, session: string, checkpoint: Checkpoint): Promise<void> {
    const whole = copiedTrees.get(session)
    copiedTrees.delete(session)
    // The repository's own git has the prompt's deadline.
    const git = await findGit(repository.gitFolder, await loginEnvironment(), closing)
    if (!git.ok) return
    await copySharedObjects(git.value, repository, session, [checkpoint], whole)
    copiedTrees.set(session, checkpoint.tree)
  }

  async function moveAll(gitFolder: string): Promise<void> {
    const repository = await openGitFolder(gitFolder, await loginEnvironment(), closing)
    for (const session of await sessionsWithRefs(repository)) await moveCheckpointRefs(repository, session)
  }

  function moveRefs(gitFolder: string): Promise<void> {
    const move = moves.get(gitFolder) ?? upkeep.run(gitFolder, () => moveAll(gitFolder))
    moves.set(gitFolder, move)
    move.catch(() => moves.delete(gitFolder))
    return move
  }

  return {
    moveRefs,
    settled: () => upkeep.settled(),

    async save(repository, session, id, now, overwritten) {
      const checkpoint = await saveCheckpoint(repository, session, id, now, overwritten)
      void moveRefs(repository.gitFolder).catch(() => {})
      // Without the copy it still works, for as long as the repository has the objects, and the next one tries again.
      const copied = upkeep.run(repository.gitFolder, () => copy(repository, session, checkpoint)).catch(() => {})
      await Promise.race([copied, delay(COPY_WAIT_MS, undefined, { ref: false })])
    },

    async delete(gitFolder, session) {
      await moveRefs(gitFolder).catch(() => {})
      await upkeep.run(gitFolder, () => deleteCheckpoints(gitFolder, session))
      copiedTrees.delete(session)
    },
  }
}
