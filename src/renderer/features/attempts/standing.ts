import type { Attempt } from '#core/session/attempt.ts'
import type { AttemptSession } from '#core/session/attempt-group.ts'
import type { WorkstreamView } from '#core/workstreams/view.ts'
import type { Tone } from '../../ui/dot.tsx'
import { describeStatus } from '../sessions/status.ts'

/** How an attempt stands, in a word or two. */
export interface Standing {
  tone: Tone
  words: string
  /** Neither its agent nor its check has more to do. */
  isDone: boolean
}

const CHECKS: Record<NonNullable<Attempt['check']>['state'], Standing> = {
  running: { tone: 'working', words: 'Checking', isDone: false },
  passed: { tone: 'ok', words: 'Passed', isDone: true },
  failed: { tone: 'bad', words: 'Check failed', isDone: true },
  'not-run': { tone: 'idle', words: 'Not checked', isDone: true },
}

export function standingOf(session: AttemptSession, work: WorkstreamView | undefined): Standing {
  const { status, attempt, unreachable } = session
  if (unreachable || status === 'failed') {
    const { tone, words = '' } = describeStatus(session)
    return { tone, words: words.charAt(0).toUpperCase() + words.slice(1), isDone: !unreachable }
  }
  if (status === 'waiting' || work?.asking) return { tone: 'waiting', words: 'Needs you', isDone: false }
  if (work?.state === 'preparing') return { tone: 'working', words: 'Setting up', isDone: false }
  if (status === 'working') return { tone: 'working', words: 'Working', isDone: false }
  if (status === 'stopping') return { tone: 'working', words: 'Stopping', isDone: false }
  if (work?.state === 'failed') return { tone: 'bad', words: 'Failed', isDone: true }
  if (attempt.check) return CHECKS[attempt.check.state]
  return { tone: 'idle', words: attempt.wasStopped || session.queue.length > 0 ? 'Stopped' : 'Done', isDone: true }
}
