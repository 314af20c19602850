import { createHash } from 'node:crypto'
import { sizeOf } from '#core/changes/size.ts'
import { hasFinished } from '#core/inbox/finished.ts'
import { COMMAND, type SessionChange, type SessionStatus, type SessionView } from '#core/session/session.ts'
import { createKeyedQueue } from '../../system/keyed-queue.ts'
import type { Catalog } from '../agents/catalog.ts'
import type { Tracker } from '../projects/changes/tracker.ts'
import type { Session } from './session.ts'
import type { Sessions } from './sessions.ts'

/** Marks a session as unread when its work ends, and keeps the size of what it has changed. */
export interface Outcomes {
  /** Looks at a session's files again, after the user has changed them. What was reviewed stays so. */
  measure(session: string): Promise<void>
  /** The user has seen its changes as they are now. */
  markReviewed(session: string): Promise<void>
  close(): Promise<void>
}

interface OutcomeNeeds {
  sessions: Sessions
  catalog: Pick<Catalog, 'adapterOf'>
  tracker: Pick<Tracker, 'list'>
  /** Whether this session's work goes on to its merge without the user. */
  isUnattended(session: string): boolean
}

const isResting = (status: SessionStatus) => ['idle', 'failed', 'paused', 'background'].includes(status)

export function watchOutcomes({ sessions, catalog, tracker, isUnattended }: OutcomeNeeds): Outcomes {
  const statuses = new Map<string, SessionStatus>()
  const queue = createKeyedQueue()
  let isClosed = false

  async function changeOf(session: Session): Promise<SessionChange | undefined> {
    const { files, total } = await tracker.list(session.view(), 'session')
    if (total === 0) return undefined
    const contents = JSON.stringify(files.map(({ path, after }) => [path, after]))
    return { ...sizeOf(files), files: total, digest: createHash('sha1').update(contents).digest('hex') }
  }

  function measure(id: string, isReviewed: boolean): Promise<void> {
    return queue.run(id, async () => {
      const found = sessions.get(id)
      if (!found.ok || found.value.kind !== 'conversation' || isClosed) return
      const session = found.value
      const change = await changeOf(session)
      // A listing that the closing cut short says nothing about the files.
      if (isClosed) return
      const before = session.view()
      const reviewed = isReviewed ? change?.digest : before.reviewed
      if (change?.digest !== before.change?.digest || reviewed !== before.reviewed) session.update({ change, reviewed })
    })
  }

  function follow({ id, agent, status, archived }: SessionView): void {
    const was = statuses.get(id) ?? 'idle'
    statuses.set(id, status)
    if (was === status || !isResting(status) || was === 'idle' || was === 'failed') return
    const session = sessions.get(id)
    if (!session.ok || archived || agent === COMMAND || isUnattended(id)) return
    const kind = {
      terminal: session.value.kind === 'terminal',
      conversational: catalog.adapterOf(agent)?.conversational,
    }
    if (hasFinished(kind, was, status)) session.value.update({ unread: true })
    void measure(id, false)
  }

  const subscriptions = [sessions.onChange(follow), sessions.onRemove((id) => statuses.delete(id))]

  return {
    markReviewed: (session) => measure(session, true),

    async measure(id) {
      const session = sessions.get(id)
      if (!session.ok || isUnattended(id)) return
      const { change, reviewed } = session.value.view()
      await measure(id, change?.digest === reviewed)
    },

    async close() {
      isClosed = true
      for (const unsubscribe of subscriptions) unsubscribe()
      await queue.settled()
    },
  }
}
