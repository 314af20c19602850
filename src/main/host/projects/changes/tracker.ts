import { randomUUID } from 'node:crypto'
import type { Changes, Scope, Texts } from '#core/changes/changes.ts'
import type { Restoration } from '#core/contract/changes.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { isCommand } from '#core/session/live.ts'
import type { Prompt, SessionRecord } from '#core/session/session.ts'
import { foldersOverlap } from '../../../system/files/folder.ts'
import { createKeyedQueue } from '../../../system/keyed-queue.ts'
import type { Environment } from '../../processes/environment.ts'
import type { Store } from '../../store/store.ts'
import { type Checkpoint, readCheckpoint, readingCheckpoints, writingCheckpoints } from '../git/checkpoints.ts'
import { commitOnly } from '../git/commit.ts'
import { describeChanges } from '../git/compare.ts'
import { takeDeepSnapshot } from '../git/nested.ts'
import { putBack } from '../git/put-back.ts'
import { branchOf, openRepository, type Repository } from '../git/repository.ts'
import { readTexts } from '../git/texts.ts'
import { createCheckpointStore } from './checkpoint-store.ts'
import { baseOf, checkpointFor, createLedgers, turnsOf } from './ledger.ts'
import { compareWithCheckpoint, planRestore, withoutGitlinks } from './restore-plan.ts'
import { describeRestoration, INCOMING_REMARK, leftOutRemark, withUntold } from './wording.ts'

/** A prompt waits for its checkpoint. A repository of 100,000 files needs a few seconds on a cold disk. */
const READ_DEADLINE_MS = 15_000
/** A commit's hooks may run a whole test suite. */
const WRITE_DEADLINE_MS = 300_000
/** Each is a row in the panel. */
const MAX_LISTED_FILES = 1000

const NO_CHECKPOINT = 'There is no checkpoint to compare with. Your next message takes one.'

type TrackedSession = Pick<SessionRecord, 'id' | 'folder'>

/** Is given the checkpoint of what was overwritten, also when only some of the files could be. */
type MarkRestore = (notice: string, checkpoint: string) => void | Promise<void>

interface GitTerms<T> {
  ms?: number
  stop?: AbortSignal
  /** Answers for a folder that has no repository. */
  absent?(why: string): Result<T>
}

/** Keeps the checkpoints of all sessions, and compares their folders with them. */
export interface Tracker {
  /** Takes a prompt's checkpoint. Gives the text for the agent, and a warning if the checkpoint is not whole. */
  beforePrompt(
    session: TrackedSession,
    prompt: Prompt,
    conversational: boolean,
    stop: AbortSignal,
  ): Promise<{ text: string; warning?: string }>
  /** Takes the first checkpoint in the folder to which the agent has moved. Gives a warning if it is not whole. */
  afterMove(session: TrackedSession, from: string): Promise<string | undefined>
  list(session: TrackedSession, scope: Scope): Promise<Changes>
  /** Both sides of one changed file. */
  texts(session: TrackedSession, scope: Scope, path: string): Promise<Result<Texts>>
  /** The files that `restore` would write or delete. */
  preview(session: TrackedSession, restoration: Restoration): Promise<Result<string[]>>
  /** Puts files back. Unless `tell` is false, the agent is told so with the next prompt. */
  restore(
    session: TrackedSession,
    restoration: Restoration,
    mark: MarkRestore,
    options?: { tell?: boolean },
  ): Promise<Result<void>>
  /** Gives the files that had changes too, and were not chosen. */
  commit(session: TrackedSession, paths: string[], message: string): Promise<Result<string[]>>
  /** What is checked out now, or `null` outside a repository. */
  branch(session: TrackedSession): Promise<Result<string | null>>
  /** Moves the checkpoints that release 0.1.0 kept as refs. */
  moveRefs(): Promise<void>
  /** Deletes the checkpoints of a session that is gone. */
  forget(session: string): Promise<void>
  close(): Promise<void>
}

export function createTracker(store: Store, loginEnvironment: () => Promise<Environment>): Tracker {
  const ledgers = createLedgers(store)
  /** A key for each session, and one that the listings of all share. */
  const queue = createKeyedQueue()
  /** Sessions can share a folder, and none may checkpoint or commit files that another is putting back. */
  const restores = createKeyedQueue(foldersOverlap)
  const commits = createKeyedQueue(foldersOverlap)
  const closing = new AbortController()
  const checkpoints = createCheckpointStore(loginEnvironment, closing.signal)

  /** Git's failures become values here. */
  async function inRepository<T>(
    folder: string,
    { ms = READ_DEADLINE_MS, stop = closing.signal, absent = fail }: GitTerms<T>,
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

  /** For looking at a session's folder and checkpoints, which writes nothing that lasts. */
  const looking = <T>({ id, folder }: TrackedSession, job: (repository: Repository) => Promise<Result<T>>) =>
    inRepository(folder, {}, (repository) => readingCheckpoints(repository, id, job))

  /** One that is missing may still be a ref, in a repository that was out of reach when the others were moved. */
  function findCheckpoint(repository: Repository, session: string, id: string | undefined): Promise<Checkpoint> {
    if (id === undefined) throw new Error(NO_CHECKPOINT)
    return readCheckpoint(repository, session, id).catch(async () => {
      await checkpoints.moveRefs(repository.gitFolder)
      return readCheckpoint(repository, session, id)
    })
  }

  async function changesIn(repository: Repository, { id: session, folder }: TrackedSession, scope: Scope) {
    const checkpoint = await findCheckpoint(repository, session, baseOf(await ledgers.read(session), scope, folder))
    const { target, now, hasIncoming } = await compareWithCheckpoint(repository, checkpoint)
    return { now, hasIncoming, files: withoutGitlinks(await describeChanges(repository, target, now)) }
  }

  async function plan(repository: Repository, { id: session, folder }: TrackedSession, restoration: Restoration) {
    const ledger = await ledgers.read(session)
    if (restoration.kind !== 'revert') {
      const wanted = checkpointFor(ledger, restoration.checkpoint, folder)
      return planRestore(repository, await findCheckpoint(repository, session, wanted))
    }
    const { scope, path, renamedFrom = path } = restoration
    const checkpoint = await findCheckpoint(repository, session, baseOf(ledger, scope, folder))
    return planRestore(repository, checkpoint, [path, renamedFrom])
  }

  /** Gives a warning if the checkpoint is not whole. One that is stopped leaves the ledger's turns as they were. */
  async function takeCheckpoint(
    { id, folder }: TrackedSession,
    checkpoint: string,
    stop: AbortSignal,
  ): Promise<string | undefined> {
    let skipped = true
    await restores.settled(folder)
    const taken = await inRepository(folder, { stop, absent: () => ok(undefined) }, async (repository) => {
      await ledgers.update(id, { gitFolder: repository.gitFolder })
      const writing = await writingCheckpoints(repository, id)
      const snapshot = await takeDeepSnapshot(writing)
      await checkpoints.save(writing, id, checkpoint, snapshot)
      skipped = false
      return ok(leftOutRemark(snapshot))
    })
    if (stop.aborted) return undefined
    if (!skipped) await ledgers.addCheckpoint(id, { id: checkpoint, isTurn: true, folder })
    await ledgers.update(id, { skipped })
    return taken.ok ? taken.value : `No checkpoint was taken, so there is no rewinding to here. ${taken.error}`
  }

  async function restoreIn(
    opened: Repository,
    session: TrackedSession,
    restoration: Restoration,
    mark: MarkRestore,
    tell: boolean,
  ): Promise<Result<void>> {
    const { id, folder } = session
    const repository = await writingCheckpoints(opened, id)
    const { target, now, files, paths } = await plan(repository, session, restoration)
    if (files.length === 0) return ok()

    const checkpoint = randomUUID()
    await checkpoints.save(repository, id, checkpoint, now, paths)
    await ledgers.addCheckpoint(id, { id: checkpoint, isTurn: false, folder })
    const { notice, told } = describeRestoration(restoration, paths)
    if (tell) {
      const { untold } = await ledgers.read(id)
      await ledgers.update(id, { untold: [...untold, told] })
    }
    try {
      await putBack(repository, target, now, files)
    } catch (error) {
      await mark(`Not all files could be put back. ${messageOf(error)}`, checkpoint)
      throw error
    }
    await mark(notice, checkpoint)
    return ok()
  }

  async function moveAllRefs(): Promise<void> {
    const isDue = await store.read('isUpgradeDue', 'move-checkpoint-refs')
    if (!isDue.ok || !isDue.value) return
    const gitFolders = await store.read('checkpointGitFolders')
    if (!gitFolders.ok) return
    // The refs of one that is out of reach now are moved when a session next uses it.
    for (const gitFolder of gitFolders.value) await checkpoints.moveRefs(gitFolder).catch(() => {})
    closing.signal.throwIfAborted()
    void store.write({ op: 'upgrade-done', task: 'move-checkpoint-refs' })
  }

  /** Never ended half-way by a quit. */
  const toTheEnd = { ms: WRITE_DEADLINE_MS, stop: new AbortController().signal }

  return {
    beforePrompt: ({ id, folder }, prompt, conversational, stop) =>
      queue.run(id, async (): Promise<{ text: string; warning?: string }> => {
        const { untold, warned } = await ledgers.read(id)
        const warning = await takeCheckpoint({ id, folder }, prompt.id, stop)
        if (stop.aborted) return { text: prompt.text }
        // A command of the agent's must stay at the start, and alone.
        const tell = conversational && untold.length > 0 && !isCommand(prompt.text)
        await ledgers.update(id, {
          untold: tell || !conversational ? [] : untold,
          warned: warning,
        })
        return {
          text: tell ? withUntold(untold, prompt.text) : prompt.text,
          warning: warning === warned ? undefined : warning,
        }
      }),

    afterMove: (session, from) =>
      queue.run(session.id, async (): Promise<string | undefined> => {
        const { firstFolder = from } = await ledgers.read(session.id)
        await ledgers.update(session.id, { firstFolder })
        return takeCheckpoint(session, randomUUID(), closing.signal)
      }),

    list: (session, scope) =>
      queue.run('polls', async (): Promise<Changes> => {
        const turns = turnsOf(await ledgers.read(session.id)).map(({ id }) => id)
        const listed = await looking(session, async (repository) => {
          const { files: all, now, hasIncoming } = await changesIn(repository, session, scope)
          const files = all.slice(0, MAX_LISTED_FILES).map((file) => ({
            ...file,
            uncommitted: now.uncommitted.has(file.path) || now.uncommitted.has(file.renamedFrom ?? file.path),
          }))
          const remark = [leftOutRemark(now), hasIncoming && INCOMING_REMARK].filter(Boolean).join(' ') || undefined
          return ok({ files, total: all.length, remark, checkpoints: turns })
        })
        return listed.ok ? listed.value : { files: [], total: 0, remark: listed.error, checkpoints: turns }
      }),

    /** A listing keeps no objects, so this compares again. */
    texts: (session, scope, path) =>
      looking(session, async (repository) => {
        const { files } = await changesIn(repository, session, scope)
        return ok(await readTexts(repository, files, path))
      }),

    preview: (session, restoration) =>
      looking(session, async (repository) => ok((await plan(repository, session, restoration)).paths)),

    moveRefs: () => queue.run('refs', moveAllRefs).catch(() => {}),

    restore(session, restoration, mark, { tell = true } = {}) {
      const { id, folder } = session
      const putFilesBack = (repository: Repository) => restoreIn(repository, { id, folder }, restoration, mark, tell)
      return queue.run(id, () => restores.run(folder, () => inRepository(folder, toTheEnd, putFilesBack)))
    },

    commit: ({ folder }, paths, message) =>
      commits.run(folder, async () => {
        await restores.settled(folder)
        return inRepository(folder, { ms: WRITE_DEADLINE_MS }, (repository) => commitOnly(repository, paths, message))
      }),

    branch: ({ folder }) =>
      inRepository<string | null>(folder, { absent: () => ok(null) }, async (repository) =>
        ok(await branchOf(repository)),
      ),

    forget: (session) =>
      queue.run(session, async () => {
        const { gitFolder } = await ledgers.read(session)
        ledgers.forget(session)
        // The session is gone, so there is nowhere to say that its checkpoints stayed.
        if (gitFolder) await checkpoints.delete(gitFolder, session).catch(() => {})
      }),

    async close(): Promise<void> {
      closing.abort(new Error('Signalbox is closing.'))
      await Promise.all([queue.settled(), commits.settled()])
      await checkpoints.settled()
    },
  }
}
