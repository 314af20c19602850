import { randomUUID } from 'node:crypto'
import type { Restoration, RestorePreview } from '#core/contract/changes.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { type HandedView, isAtRest, isAway } from '#core/session/handoff.ts'
import type { Memory } from '#core/session/memory.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { foldersOverlap } from '../../system/files/folder.ts'
import type { TrackedSession } from '../projects/changes/scopes.ts'
import type { Tracker } from '../projects/changes/tracker.ts'
import { describeMemory } from '../projects/changes/wording.ts'
import type { Store } from '../store/store.ts'
import type { Forks } from './forks.ts'
import type { Session } from './session.ts'
import type { Sessions } from './sessions.ts'

const NO_FORK = 'The agent cannot take its conversation back to that message. Rewind only the files.'

function isAtWork(session: HandedView): boolean {
  // What an agent does in its own terminal cannot be seen from here.
  if (isAway(session)) return true
  return session.agent !== TERMINAL && !isAtRest(session)
}

const mark = ({ note }: Session, text: string, checkpoint: string) =>
  note({ type: 'notice', level: 'info', text, checkpoint })

/** Puts back a session's files, its conversation or both. */
export interface Restorer {
  preview(session: Session, restoration: Restoration): Promise<Result<RestorePreview>>
  restore(session: Session, restoration: Restoration): Promise<Result<void>>
}

interface RestorerNeeds {
  sessions: Pick<Sessions, 'list'>
  tracker: Tracker
  forks: Forks
  store: Store
  tracked(session: SessionView): TrackedSession
}

export function createRestorer({ sessions, tracker, forks, store, tracked }: RestorerNeeds): Restorer {
  /** Files must not be put back under an agent's hands, be it this session's or another's in the same folder. */
  function refusal({ id, folder }: Pick<SessionView, 'id' | 'folder'>, files: boolean): Result<never> | undefined {
    const matters = (other: SessionView) => (files ? foldersOverlap(folder, other.folder) : other.id === id)
    const busy = sessions.list().find((other) => isAtWork(other) && matters(other))
    if (!busy) return undefined
    const who = busy.id === id ? 'The agent' : `The session “${busy.title}”`
    return fail(`${who} is working in this folder. Stop it or let it finish, then try again.`)
  }

  const pointOf = async (session: string, restoration: Restoration) =>
    'checkpoint' in restoration ? (await forks.points(session)).get(restoration.checkpoint) : undefined

  /** The notice has no id until it is stored. */
  async function noteJump(session: string, to: string, checkpoint: string): Promise<void> {
    await store.unlessStalled()
    const page = await store.read('itemPage', session, null, 'end')
    const notice = page.ok ? page.value.rows.findLast((item) => item.checkpoint === checkpoint) : undefined
    if (notice) await forks.addJump(session, { to, at: notice.id })
  }

  const restoreFiles: Tracker['restore'] = async (session, ...rest) =>
    refusal(session, true) ?? tracker.restore(session, ...rest)

  async function restoreConversation(
    session: Session,
    restoration: Restoration,
    point: Memory,
    withFiles: boolean,
  ): Promise<Result<void>> {
    const { view } = session
    let files: { text: string; checkpoint: string } | undefined
    const keep = (text: string, checkpoint: string) => {
      files = { text, checkpoint }
    }
    // The agent is not told of the files: they match what it will remember.
    const restored = withFiles ? await restoreFiles(tracked(view()), restoration, keep, { tell: false }) : ok()
    // A message may have been sent while git worked.
    const stopped = restored.ok ? refusal(view(), false) : restored
    if (stopped) {
      if (files) await mark(session, files.text, files.checkpoint)
      return stopped
    }

    const checkpoint = files?.checkpoint ?? randomUUID()
    await forks.choose(view(), point, { checkpoint, alone: !files })
    session.update({ nativeId: point.borrowed ? null : point.nativeId, usage: { ...view().usage, context: undefined } })
    await mark(session, [files?.text, describeMemory(restoration)].filter(Boolean).join(' '), checkpoint)
    await session.close('idle')
    if ('item' in restoration && restoration.item) await noteJump(view().id, restoration.item, checkpoint)
    return ok()
  }

  return {
    async preview({ view }: Session, restoration: Restoration): Promise<Result<RestorePreview>> {
      const point = await pointOf(view().id, restoration)
      const busy = refusal(view(), false)
      if (busy) return busy
      if (point?.alone) return ok({ conversation: true })
      const paths = refusal(view(), true) ?? (await tracker.preview(tracked(view()), restoration))
      if (paths.ok) return ok({ paths: paths.value, conversation: point !== undefined })
      return point && restoration.kind === 'rewind' ? ok({ conversation: true, remark: paths.error }) : paths
    },

    async restore(session: Session, restoration: Restoration): Promise<Result<void>> {
      const parts = restoration.kind === 'rewind' ? (restoration.parts ?? 'files') : undefined
      const point = parts === 'files' ? undefined : await pointOf(session.view().id, restoration)
      if (point) return restoreConversation(session, restoration, point, parts !== 'conversation' && !point.alone)
      if (parts && parts !== 'files') return fail(NO_FORK)
      return restoreFiles(tracked(session.view()), restoration, (text, checkpoint) => mark(session, text, checkpoint))
    },
  }
}
