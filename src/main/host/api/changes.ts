import { relative } from 'node:path'
import { markOf, type Scope } from '#core/changes/changes.ts'
import { proposeCommitMessage } from '#core/changes/commit-message.ts'
import type { Anchor } from '#core/contract/contract.ts'
import { ok } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import type { ItemId, MessageItem } from '#core/transcript/item.ts'
import type { TrackedSession } from '../projects/changes/scopes.ts'
import { createRestorer } from '../sessions/restorer.ts'
import type { Handlers } from './handlers.ts'
import { onSession, onStoredSession } from './on-session.ts'
import type { Services } from './services.ts'

/** A commit message needs the last few turns, however long the session is. */
const MAX_PAGES_READ = 10

/** The files that the user has left out of earlier commits in a worktree, from the session's folder. */
function untickedIn({ folder, work }: TrackedSession): string[] {
  if (!work) return []
  return work.unticked.map((path) => relative(folder, `${work.top}/${path}`).replaceAll('\\', '/'))
}

export function changesHandlers(services: Services) {
  const { sessions, tracker, forks, store, outcomes, workstreams, changeMarks } = services
  const tracked = ({ id, folder }: SessionView): TrackedSession => ({ id, folder, work: workstreams.workIn(folder) })
  const restorer = createRestorer({ ...services, tracked })
  const on = onSession(sessions)
  const onStored = onStoredSession(sessions, store)

  /** A session's latest prompts, oldest first. */
  async function readPrompts(session: string, anchor: Anchor<ItemId> = 'end', pages = 1): Promise<MessageItem[]> {
    const page = await store.read('itemPage', session, null, anchor)
    if (!page.ok) return []
    const { rows, hasOlder } = page.value
    const first = hasOlder && pages < MAX_PAGES_READ ? rows[0] : undefined
    const older = first ? await readPrompts(session, { before: first.id }, pages + 1) : []
    return [...older, ...rows.filter((item): item is MessageItem => item.kind === 'user')]
  }

  return {
    changes: on(async ({ view }, { session, scope: chosen }) => {
      const subject = tracked(view())
      const scope: Scope = chosen ?? (subject.work ? 'branch' : 'session')
      const [changes, marks] = await Promise.all([tracker.list(subject, scope), store.read('viewedFiles', session)])
      const viewed = new Set(marks.ok ? marks.value.map(markOf) : [])
      const checkpoints = new Set([...changes.checkpoints, ...(await forks.points(session)).keys()])
      const unticked = untickedIn(subject).filter((path) => !path.startsWith('../'))
      return ok({
        ...changes,
        ...(unticked.length > 0 && { unticked }),
        scope,
        viewed: changes.files.map(markOf).filter((mark) => viewed.has(mark)),
        checkpoints: [...checkpoints],
        jumps: await forks.jumps(session),
      })
    }),
    changeMark: on(async ({ view }) => ok(await changeMarks.markOf(view().workspace))),
    currentBranch: on(({ view }) => tracker.branch(view())),
    changedTexts: on(({ view }, { scope, paths }) => tracker.texts(tracked(view()), scope, paths)),
    markViewed: onStored((_, { session, file, viewed }) => {
      void store.write({ op: 'viewed-file', session, mark: { ...file, path: file.path.toWellFormed() }, viewed })
      return ok()
    }),
    previewRestore: on((session, { restoration }) => restorer.preview(session, restoration)),
    restoreFiles: onStored(async (session, { restoration }) => {
      const restored = await restorer.restore(session, restoration)
      void outcomes.measure(session.view().id)
      return restored
    }),

    proposeCommit: on(async ({ view }, { session, paths }) => {
      const [all, committedAt] = await Promise.all([readPrompts(session), tracker.lastCommitTime(view())])
      const prompts = all.filter(({ ts }) => ts >= committedAt).map(({ text }) => text)
      // The title describes the whole task, so it suits only the first commit.
      const title = prompts.length === all.length ? view().title : undefined
      return ok(proposeCommitMessage({ title, prompts, paths }))
    }),

    commitFiles: on(async ({ view }, { paths, message, unticked = [] }) => {
      const leftOut = new Set([...untickedIn(tracked(view())), ...unticked])
      const isOnlyUnticking = paths.length === 0 && unticked.length > 0
      const committed = isOnlyUnticking ? ok([...leftOut]) : await tracker.commit(tracked(view()), paths, message)
      if (!committed.ok) return committed
      await workstreams.noteCommit(
        view().folder,
        committed.value.filter((path) => leftOut.has(path)),
      )
      return ok()
    }),
  } satisfies Partial<Handlers>
}
