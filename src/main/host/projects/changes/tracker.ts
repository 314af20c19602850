import { randomUUID } from 'node:crypto'
import { deadlineSignal } from '#adapters/deadline.ts'
import type { ChangeList, FileTexts, Scope } from '#core/changes/changes.ts'
import type { Restoration } from '#core/contract/changes.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { isCommand } from '#core/session/live.ts'
import type { Prompt } from '#core/session/session.ts'
import { foldersOverlap } from '../../../system/files/folder.ts'
import { createKeyedQueue } from '../../../system/keyed-queue.ts'
import type { Environment } from '../../processes/environment.ts'
import type { Store } from '../../store/store.ts'
import {
  type Checkpoint,
  objectFoldersOf,
  readCheckpoint,
  readingCheckpoints,
  writingCheckpoints,
} from '../git/checkpoints.ts'
import { commitOnly } from '../git/commit.ts'
import { ask } from '../git/git.ts'
import { createGitRunner } from '../git/git-runner.ts'
import { findHooks } from '../git/hooks.ts'
import { takeDeepSnapshot } from '../git/nested.ts'
import { withScratchObjects, writingToScratch } from '../git/object-folders.ts'
import { branchOf, openRepository, type Repository } from '../git/repository.ts'
import { readTexts } from '../git/texts.ts'
import { createCheckpointStore } from './checkpoint-store.ts'
import { createKeptListings, type Listing } from './kept-listings.ts'
import { baseOf, checkpointFor, createLedgers, turnsOf } from './ledger.ts'
import { planRestore, planRevert, type RestorePlan } from './restore-plan.ts'
import {
  baseRefOf,
  changesInScope,
  type FindCheckpoint,
  folderOfScope,
  type ScopeChanges,
  showsOwnFolder,
  startOfScope,
  type TrackedSession,
} from './scopes.ts'
import { describeRestoration, INCOMING_REMARK, leftOutRemark, withUntold } from './wording.ts'

/** A prompt waits for its checkpoint. A repository of 100,000 files needs a few seconds on a cold disk. */
const READ_DEADLINE_MS = 15_000
/** A commit's hooks may run a whole test suite. */
const WRITE_DEADLINE_MS = 300_000
/** The list crosses to the window whole, at each poll. */
const MAX_LISTED_FILES = 10_000

const NO_CHECKPOINT = 'There is no checkpoint to compare with. Your next message takes one.'
const NOT_OWN_FOLDER = 'These are not the files of the session’s folder as it is now. Revert in another scope.'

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
  list(session: TrackedSession, scope: Scope): Promise<ChangeList>
  /** Both sides of some changed files, as they were last listed. */
  texts(session: TrackedSession, scope: Scope, paths: string[]): Promise<Result<Result<FileTexts>[]>>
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
  /** In milliseconds since 1970, and 0 if there is no commit. */
  lastCommitTime(session: TrackedSession): Promise<number>
  /** What is checked out now, or `null` outside a repository. */
  branch(session: TrackedSession): Promise<Result<string | null>>
  /** Moves the checkpoints that release 0.1.0 kept as refs. */
  moveRefs(): Promise<void>
  /** Deletes the checkpoints of a session that is gone. */
  forget(session: string): Promise<void>
  close(): Promise<void>
}

function asChangeList({ files: all, now, hasIncoming, heldBack = [] }: ScopeChanges): Omit<ChangeList, 'checkpoints'> {
  const uncommitted = now?.uncommitted ?? new Set<string>()
  const isInScope = (path: string) => uncommitted.has(path) && !heldBack.includes(path)
  const files = all.slice(0, MAX_LISTED_FILES).map((file) => ({
    ...file,
    uncommitted: isInScope(file.path) || isInScope(file.renamedFrom ?? file.path),
  }))
  const listed = new Set(all.flatMap(({ path, renamedFrom = path }) => [path, renamedFrom]).filter(isInScope))
  // A name that ends in a slash is another repository.
  const others = [...uncommitted].filter((path) => !listed.has(path) && !path.endsWith('/'))
  const remarks = [now && leftOutRemark(now), hasIncoming && INCOMING_REMARK]
  return {
    files,
    total: all.length,
    remark: remarks.filter(Boolean).join(' ') || undefined,
    otherUncommitted: others.length > 0 ? others.slice(0, MAX_LISTED_FILES) : undefined,
  }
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
  const listings = createKeptListings()

  /** Git's failures become values here. */
  async function inRepository<T>(
    folder: string,
    { ms = READ_DEADLINE_MS, stop = closing.signal, absent = fail }: GitTerms<T>,
    job: (repository: Repository) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    const deadline = deadlineSignal(ms)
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

  function promptCheckpoints(repository: Repository, { id, folder }: TrackedSession): FindCheckpoint {
    return async (scope) => findCheckpoint(repository, id, baseOf(await ledgers.read(id), scope, folder))
  }

  /** Compares, and keeps the listing for `texts`. The repository gains nothing. */
  function compare(opened: Repository, session: TrackedSession, scope: Scope): Promise<ScopeChanges> {
    return listings.make(`${session.id} ${scope}`, async (scratch) => {
      const repository = await writingToScratch(opened, scratch, objectFoldersOf(opened.gitFolder, session.id))
      const changes = await changesInScope(repository, session, scope, promptCheckpoints(repository, session))
      return { ...changes, objectFolders: repository.readableObjectFolders() }
    })
  }

  async function list(session: TrackedSession, scope: Scope): Promise<ChangeList> {
    const nothing = { files: [], total: 0, checkpoints: turnsOf(await ledgers.read(session.id)).map(({ id }) => id) }
    const folder = folderOfScope(session, scope)
    const readOnlyIn = showsOwnFolder(session, scope) ? undefined : folder
    // Known even if this scope cannot be listed, so that the user can go to the branch from it.
    let base: string | undefined
    const listed = await inRepository(folder, {}, async (repository) => {
      const comparing = compare(repository, session, scope)
      const [baseRef] = await Promise.all([baseRefOf(repository, session), comparing.catch(() => {})])
      base = baseRef?.replace(/^refs\/(heads|remotes)\//, '')
      return ok(asChangeList(await comparing))
    })
    base ??= session.work?.base
    return { ...nothing, ...(listed.ok ? listed.value : { remark: listed.error, hasFailed: true }), base, readOnlyIn }
  }

  async function plan(repository: Repository, session: TrackedSession, restoration: Restoration): Promise<RestorePlan> {
    if ('checkpoint' in restoration) {
      const wanted = checkpointFor(await ledgers.read(session.id), restoration.checkpoint, session.folder)
      return planRestore(repository, await findCheckpoint(repository, session.id, wanted))
    }
    if (!showsOwnFolder(session, restoration.scope)) throw new Error(NOT_OWN_FOLDER)
    const start = await startOfScope(repository, session, restoration.scope, promptCheckpoints(repository, session))
    return planRevert(repository, start, restoration)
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
    const { now, paths, write } = await plan(repository, session, restoration)
    if (paths.length === 0) return ok()

    const checkpoint = randomUUID()
    await ledgers.update(id, { gitFolder: repository.gitFolder })
    await checkpoints.save(repository, id, checkpoint, now, paths)
    await ledgers.addCheckpoint(id, { id: checkpoint, isTurn: false, folder })
    const { notice, told } = describeRestoration(restoration, paths)
    if (tell) {
      const { untold } = await ledgers.read(id)
      await ledgers.update(id, { untold: [...untold, told] })
    }
    try {
      await write()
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

    async list(session, scope) {
      // A look during a checkpoint would slow the prompt that waits for it, and one during a rewind would be half true.
      await queue.settled(session.id)
      return queue.run('polls', () => list(session, scope))
    },

    texts: (session, scope, paths) =>
      inRepository(folderOfScope(session, scope), {}, async (opened) => {
        const key = `${session.id} ${scope}`
        const read = ({ files, objectFolders }: Listing) =>
          withScratchObjects(opened, objectFolders, (repository) => readTexts(repository, files, paths))
        const kept = await listings.read(key, read)
        if (kept) return ok(kept)
        // A listing that is under way will do.
        await queue.run('polls', async () => listings.has(key) || compare(opened, session, scope))
        return ok((await listings.read(key, read)) ?? [])
      }),

    preview: (session, restoration) =>
      looking(session, async (repository) => ok((await plan(repository, session, restoration)).paths)),

    moveRefs: () => queue.run('refs', moveAllRefs).catch(() => {}),

    restore(session, restoration, mark, { tell = true } = {}) {
      const { id, folder } = session
      const putFilesBack = (repository: Repository) => restoreIn(repository, session, restoration, mark, tell)
      return queue.run(id, () => restores.run(folder, () => inRepository(folder, toTheEnd, putFilesBack)))
    },

    commit: ({ folder, work }, paths, message) =>
      commits.run(folder, async () => {
        await restores.settled(folder)
        return inRepository(folder, { ms: WRITE_DEADLINE_MS }, async (repository) => {
          const hooks = work && (await findHooks(createGitRunner(loginEnvironment), work.checkout, []))
          return commitOnly(repository, paths, message, hooks?.env)
        })
      }),

    async lastCommitTime({ folder }) {
      const format = ['--no-show-signature', '--format=%ct']
      const seconds = await inRepository(folder, {}, async ({ git }) => ok(await ask(git, 'log', '-1', ...format)))
      return seconds.ok ? Number(seconds.value ?? 0) * 1000 : 0
    },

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
      await Promise.all([checkpoints.settled(), listings.close()])
    },
  }
}
