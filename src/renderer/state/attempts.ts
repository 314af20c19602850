import { atom } from 'jotai'
import { type AttemptSession, isOpenAttempt } from '#core/session/attempt-group.ts'
import { sessionsAtom } from './sessions.ts'

/** By group, the attempts that are still to be chosen from. One that is left alone is a session like any other. */
export const openAttemptsAtom = atom((get): ReadonlyMap<string, AttemptSession[]> => {
  const open = [...get(sessionsAtom).values()].filter(isOpenAttempt)
  open.sort((a, b) => a.attempt.position - b.attempt.position)
  const groups = Map.groupBy(open, ({ attempt }) => attempt.group)
  return new Map([...groups].filter(([, members]) => members.length > 1))
})
