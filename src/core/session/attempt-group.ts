import type { Attempt } from './attempt.ts'
import type { SessionView } from './session.ts'

export type AttemptSession = SessionView & { attempt: Attempt }

/** The sessions of a group, in their order. */
export function attemptsIn(sessions: Iterable<SessionView>, group: string): AttemptSession[] {
  const members = [...sessions].filter((session): session is AttemptSession => session.attempt?.group === group)
  return members.sort((a, b) => a.attempt.position - b.attempt.position)
}

export const isInTurn = ({ status }: SessionView): boolean =>
  status === 'working' || status === 'waiting' || status === 'stopping'

/** It is still among those to choose from. */
export const isOpenAttempt = (session: SessionView): session is AttemptSession =>
  session.attempt !== undefined && session.attempt.verdict === undefined && !session.archived
