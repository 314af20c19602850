import { randomUUID } from 'node:crypto'
import type { Restoration, RestorePreview } from '#core/ipc/changes.ts'
import { type HandedView, isAtRest, isAway } from '#core/ipc/handoff.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import type { Services } from '../services.ts'
import type { Session } from '../sessions/session.ts'
import { overlap } from './lanes.ts'
import { describeMemory } from './wording.ts'

const NO_FORK = 'The agent cannot take its conversation back to that message. Rewind only the files.'

function isAtWork(session: HandedView): boolean {
  // What an agent does in its own terminal cannot be seen from here.
  if (isAway(session)) return true
  return session.agent !== TERMINAL && !isAtRest(session)
}

/** Puts back a session's files, its conversation or both. */
export function createRestorer({ sessions, tracker, forks, store }: Services) {
  /** Files must not be put back under an agent's hands, be it this session's or another's in the same folder. */
  function refusal({ id, folder }: SessionView, files: boolean): Result<never> | undefined {
    const matters = (other: SessionView) => (files ? overlap(folder, other.folder) : other.id === id)
    const busy = sessions.list().find((other) => isAtWork(other) && matters(other))
    if (!busy) return undefined
    const who = busy.id === id ? 'The agent' : `The session “${busy.title}”`
    return fail(`${who} is working in this folder. Stop it or let it finish, then try again.`)
  }

  const pointOf = async (session: string, restoration: Restoration) =>
    restoration.kind === 'revert' ? undefined : (await forks.points(session))[restoration.checkpoint]

  /** The notice has no id until it is stored. */
  async function noteJump(session: string, to: string, checkpoint: string): Promise<void> {
    await store.unlessStalled()
    const page = await store.read('itemPage', session, null, 'end', false)
    const notice = page.ok ? page.value.rows.findLast((item) => item.checkpoint === checkpoint) : undefined
    if (notice) await forks.addJump(session, { to, at: notice.id })
  }

  return {
    async preview({ view }: Session, restoration: Restoration): Promise<Result<RestorePreview>> {
      const point = await pointOf(view().id, restoration)
      const busy = refusal(view(), false)
      if (busy) return busy
      if (point?.alone) return ok({ conversation: true })
      const paths = refusal(view(), true) ?? (await tracker.preview(view(), restoration))
      if (paths.ok) return ok({ paths: paths.value, conversation: point !== undefined })
      return point && restoration.kind === 'rewind' ? ok({ conversation: true, remark: paths.error }) : paths
    },

    async restore({ view, note, update, close }: Session, restoration: Restoration): Promise<Result<void>> {
      const mark = (text: string, checkpoint: string) => note({ type: 'notice', level: 'info', text, checkpoint })
      const parts = restoration.kind === 'rewind' ? (restoration.parts ?? 'files') : undefined
      const point = parts === 'files' ? undefined : await pointOf(view().id, restoration)
      if (!point && parts && parts !== 'files') return fail(NO_FORK)
      if (!point) return refusal(view(), true) ?? tracker.restore(view(), restoration, mark)

      let files: { text: string; checkpoint: string } | undefined
      const keep = (text: string, checkpoint: string) => {
        files = { text, checkpoint }
      }
      // The agent is not told of the files: they match what it will remember.
      const restored =
        parts === 'conversation' || point.alone
          ? ok()
          : (refusal(view(), true) ?? (await tracker.restore(view(), restoration, keep, { tell: false })))
      // A message may have been sent while git worked.
      const stopped = restored.ok ? refusal(view(), false) : restored
      if (stopped) {
        if (files) mark(files.text, files.checkpoint)
        return stopped
      }

      const checkpoint = files?.checkpoint ?? randomUUID()
      await forks.choose(view(), point, { checkpoint, alone: !files })
      update({ nativeId: point.nativeId, usage: { ...view().usage, context: undefined } })
      mark([files?.text, describeMemory(restoration)].filter(Boolean).join(' '), checkpoint)
      await close('idle')
      if ('item' in restoration && restoration.item) await noteJump(view().id, restoration.item, checkpoint)
      return ok()
    },
  }
}
