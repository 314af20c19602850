import { BUILDER } from '#core/builder.ts'
import { awaitsReview } from '#core/inbox/items.ts'
import type { FailureKind } from '#core/session/failure.ts'
import { handoffOf } from '#core/session/handoff.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import type { Tone } from '../../ui/dot.tsx'
import { formatMoment } from '../../ui/format.ts'

const FAILURE_WORDS: Record<FailureKind, string> = {
  'signed-out': 'signed out',
  'rate-limit': 'rate limited',
  overloaded: 'overloaded',
  'context-lost': 'context lost',
  'not-found': 'not found',
  'no-folder': 'folder gone',
  untrusted: 'not trusted',
  'no-sandbox': 'cannot be confined',
  'no-start': 'did not start',
  interrupted: 'interrupted',
  other: 'failed',
}

/** Whatever it was doing, nothing is known of it now. */
export const UNREACHABLE = { tone: 'idle', words: 'unreachable' } as const

export const titleOf = ({ title, agent }: SessionView): string =>
  title || (agent === TERMINAL ? 'Shell' : 'New session')

export function describeStatus(session: SessionView): { tone: Tone; words?: string } {
  const { agent, status, failure, activity } = session
  if (session.unreachable) return UNREACHABLE
  const handoff = handoffOf(session)
  if (handoff && handoff.problem === undefined) {
    return { tone: 'working', words: handoff.purpose === 'sign-in' ? 'signing in' : 'in its terminal' }
  }
  if (awaitsReview(session)) return { tone: 'ok', words: 'to review' }
  if (session.unread && (status === 'idle' || status === 'background')) return { tone: 'ok', words: 'finished' }
  switch (status) {
    case 'idle':
      return { tone: 'idle', words: agent === TERMINAL ? activity : undefined }
    case 'working':
      return { tone: 'working', words: activity ? `using ${activity}` : 'working' }
    case 'background':
      return { tone: 'working', words: 'running' }
    case 'waiting':
      return { tone: 'waiting', words: 'needs you' }
    case 'stopping':
      return { tone: 'working', words: 'stopping' }
    case 'paused':
      return { tone: 'idle', words: `goes on at ${formatMoment(failure?.resumesAt ?? 0, Date.now())}` }
    case 'failed':
      // The builder is part of the app, so only its settings can be missing.
      if (agent === BUILDER && failure?.kind === 'not-found') return { tone: 'bad', words: 'not set up' }
      return { tone: 'bad', words: FAILURE_WORDS[failure?.kind ?? 'other'] }
  }
}
