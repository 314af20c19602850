import { randomUUID } from 'node:crypto'
import type { Changes, Scope } from '#core/changes/changes.ts'
import type { Restoration } from '#core/ipc/changes.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { isCommand } from '#core/session/live.ts'
import type { Prompt, SessionRecord } from '#core/session/session.ts'
import { deleteCheckpoints, readCheckpoint, saveCheckpoint } from '../git/checkpoints.ts'
import { commitOnly } from '../git/commit.ts'
import { compareSnapshots, readText } from '../git/compare.ts'
import { putBack } from '../git/put-back.ts'
import { branchOf, commonFolderOf, findGit, openRepository, type Repository } from '../git/repository.ts'
import { takeSnapshot } from '../git/snapshot.ts'
import type { Environment } from '../processes/environment.ts'
import type { Store } from '../store/store.ts'
import { createLanes, overlap } from './lanes.ts'
import { baseOf, createLedgers } from './ledger.ts'
import { planRestore } from './restore-plan.ts'
import { describeRestoration, largeFilesRemark, withUntold } from './wording.ts'

/** A prompt waits for its checkpoint. A repository of 100,000 files needs a few seconds on a cold disk. */
const READ_DEADLINE_MS = 15_000
/** A commit's hooks may run a whole test suite. */
const WRITE_DEADLINE_MS = 300_000
/** Each is a row in the panel. */
const MAX_LISTED_FILES = 1000

type Place = Pick<SessionRecord, 'id' | 'folder'>

interface Terms<T> {
  ms?: number
  stop?: AbortSignal
  /** Answers for a folder that has no repository. */
  absent?(why: string): Result<T>
}

export type Tracker = ReturnType<typeof createTracker>

/** Keeps the checkpoints of all sessions, and compares their folders with them. */
export function createTracker(store: Store, loginEnvironment: () => Promise<Environment>) {
  const ledgers = createLedgers(store)
  /** One for each session, and one that the listings of all share. */
  const lanes = createLanes()
  /** Sessions can share a folder, and none may checkpoint or commit files that another is putting back. */
  const [restores, commits] = [createLanes(overlap), createLanes(overlap)]
  const closing = new AbortController()

  /** Git's failures become values here. */
  async function inRepository<T>(
    folder: string,
    { ms = READ_DEADLINE_MS, stop = closing.signal, absent = fail }: Terms<T>,
    job: (repository: Repository) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    const deadline = AbortSignal.timeout(ms)
    try {
      const repository = await openRepository(folder, await loginEnvironment(), AbortSignal.any([deadline, stop]))
      return repository.ok ? await job(repository.value) : absent(repository.error)
    } catch (error) {
      return fail(deadline.aborted ? `Git took more than ${ms / 1000} seconds, and was ended.` : messageOf(error))
    }
  }

  const plan = async (repository: Repository, session: string, restoration: Restoration) =>
    restoration.kind === 'revert'
      ? planRestore(repository, session, baseOf(await ledgers.read(session), restoration.scope), restoration.path)
      : planRestore(repository, session, restoration.checkpoint)

  /** Never ended half-way by a quit. */
  const toTheEnd = { ms: WRITE_DEADLINE_MS, stop: new AbortController().signal }

  return {
    /** Takes a prompt's checkpoint. Gives the text for the agent, and a warning if the checkpoint is not whole. */
    beforePrompt: ({ id, folder }: Place, prompt: Prompt, conversational: boolean, stop: AbortSignal) =>
      lanes.run(id, async (): Promise<{ text: string; warning?: string }> => {
        const { turns, untold, warned } = await ledgers.read(id)
        let skipped = true
        await restores.drained(folder)
        const taken = await inRepository(folder, { stop, absent: () => ok(undefined) }, async (repository) => {
          const snapshot = await takeSnapshot(repository)
          await ledgers.update(id, { gitFolder: await commonFolderOf(repository) })
          await saveCheckpoint(repository, id, prompt.id, snapshot)
          skipped = false
          return ok(largeFilesRemark(snapshot.large))
        })
        if (stop.aborted) return { text: prompt.text }
        const warning = taken.ok
          ? taken.value
          : `No checkpoint was taken, so there is no rewinding to here. ${taken.error}`
        // A command of the agent's must stay at the start, and alone.
        const tell = conversational && untold.length > 0 && !isCommand(prompt.text)
        await ledgers.update(id, {
          turns: skipped ? turns : [...turns, prompt.id],
          skipped,
          untold: tell || !conversational ? [] : untold,
          warned: warning,
        })
        return {
          text: tell ? withUntold(untold, prompt.text) : prompt.text,
          warning: warning === warned ? undefined : warning,
        }
      }),

    list: ({ id, folder }: Place, scope: Scope) =>
      lanes.run('polls', async (): Promise<Changes> => {
        const ledger = await ledgers.read(id)
        const nothing = (remark: string): Changes => ({ files: [], total: 0, remark, checkpoints: ledger.turns })
        const listed = await inRepository(folder, {}, async (repository) => {
          const base = baseOf(ledger, scope)
          if (base === undefined)
            return ok(nothing('There is no checkpoint to compare with. Your next message takes one.'))
          const now = await takeSnapshot(repository)
          const all = await compareSnapshots(repository, await readCheckpoint(repository, id, base), now)
          const files = all
            .slice(0, MAX_LISTED_FILES)
            .map((file) => ({ ...file, uncommitted: now.uncommitted.has(file.path) }))
          return ok({ files, total: all.length, remark: largeFilesRemark(now.large), checkpoints: ledger.turns })
        })
        return listed.ok ? listed.value : nothing(listed.error)
      }),

    texts: ({ folder }: Place, before: string | null, after: string | null) =>
      inRepository(folder, {}, async (repository) =>
        ok({ oldText: await readText(repository, before), newText: await readText(repository, after) }),
      ),

    preview: ({ id, folder }: Place, restoration: Restoration) =>
      inRepository(folder, {}, async (repository) => ok((await plan(repository, id, restoration)).paths)),

    /** `mark` is given the checkpoint of what was overwritten, also when only some of the files could be. */
    restore: (
      { id, folder }: Place,
      restoration: Restoration,
      mark: (notice: string, checkpoint: string) => void | Promise<void>,
      { tell = true } = {},
    ) =>
      lanes.run(id, () =>
        restores.run(folder, () =>
          inRepository(folder, toTheEnd, async (repository) => {
            const { target, now, files, paths } = await plan(repository, id, restoration)
            if (files.length === 0) return ok()
            const checkpoint = randomUUID()
            await saveCheckpoint(repository, id, checkpoint, now, paths)
            const { notice, told } = describeRestoration(restoration, paths)
            if (tell) await ledgers.update(id, { untold: [...(await ledgers.read(id)).untold, told] })
            await putBack(repository, target, files).catch(async (error) => {
              await mark(`Not all files could be put back. ${messageOf(error)}`, checkpoint)
              throw error
            })
            await mark(notice, checkpoint)
            return ok()
          }),
        ),
      ),

    commit: ({ folder }: Place, paths: string[], message: string) =>
      commits.run(folder, async () => {
        await restores.drained(folder)
        return inRepository(folder, { ms: WRITE_DEADLINE_MS }, (repository) => commitOnly(repository, paths, message))
      }),

    branch: ({ folder }: Place) =>
      inRepository<string | null>(folder, { absent: () => ok(null) }, async (repository) =>
        ok(await branchOf(repository)),
      ),

    forget: (session: string) =>
      lanes.run(session, async () => {
        const { gitFolder } = await ledgers.read(session)
        ledgers.forget(session)
        if (!gitFolder) return
        const git = await findGit(gitFolder, await loginEnvironment(), AbortSignal.timeout(READ_DEADLINE_MS))
        // The session is gone, so there is nowhere to say that its refs stayed.
        if (git.ok) await deleteCheckpoints(git.value, session).catch(() => {})
      }),

    async close(): Promise<void> {
      closing.abort(new Error('Signalbox is closing.'))
      await Promise.all([lanes.drained(), commits.drained()])
    },
  }
}
