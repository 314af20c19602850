import type { SessionView } from '../session/session.ts'
import { type Batch, isDue, isSingle, type Workstream } from './batch.ts'

type LastKnown = Pick<SessionView, 'updatedAt'> & Partial<Pick<SessionView, 'status' | 'failure'>>

/** The dependencies of a workstream that are not merged yet. */
export function missingFor({ spec }: Workstream, batch: Batch): string[] {
  return spec.dependsOn.filter((id) => batch.workstreams.some((other) => other.spec.id === id && !other.landed))
}

/** Finished work and the user's own messages are not held back by `atOnce`. What has begun comes before what has not. */
function priorityOf({ phase, told }: Workstream): 'urgent' | 'begun' | 'fresh' {
  if (told || phase === 'merging' || phase === 'updating') return 'urgent'
  return phase === 'queued' ? 'fresh' : 'begun'
}

/** The workstreams to take a step with now, given the ids of those that are in the middle of one. */
export function toStart(batch: Batch, active: ReadonlySet<string>): Workstream[] {
  const ready = batch.workstreams.filter(
    (each) => isDue(each) && !active.has(each.spec.id) && (each.told || missingFor(each, batch).length === 0),
  )
  const { urgent = [], begun = [], fresh = [] } = Object.groupBy(ready, priorityOf)
  const free = Math.max(0, batch.options.atOnce - active.size - urgent.length)
  return [...urgent, ...[...begun, ...fresh].slice(0, free)]
}

/** For each workstream that waits for one that cannot go on, the id of that one. */
export function findHeld(batch: Batch): Map<string, string> {
  const causes = new Map<string, string>()
  const held = new Map<string, string>()
  for (const workstream of batch.workstreams) {
    const { id } = workstream.spec
    const cause = missingFor(workstream, batch)
      .map((needed) => causes.get(needed))
      .find((found) => found !== undefined)
    if (workstream.halt) causes.set(id, id)
    else if (cause !== undefined && isDue(workstream)) {
      causes.set(id, cause)
      held.set(id, cause)
    }
  }
  return held
}

type SessionOf = (id: string) => LastKnown | undefined

/** Its own agent waits for a limit to reset, or its merge does, for the conflict agent. */
function waitsForReset({ phase, halt, session, sideSessions }: Workstream, sessionOf: SessionOf): boolean {
  if (phase === 'working') return sessionOf(session)?.status === 'paused'
  return phase === 'merging' && !halt && sessionOf(sideSessions.at(-1) ?? '')?.failure?.resetsAt !== undefined
}

/** A wait for a limit outlasts a restart, and so do the workstreams that are in line behind it. */
export function goesOnByItself(batch: Batch, sessionOf: SessionOf): boolean {
  return !isSingle(batch) && batch.workstreams.some((workstream) => waitsForReset(workstream, sessionOf))
}

/** A stored batch, now that none of its processes runs. It goes on when the user says so. */
export function afterRestart(batch: Batch, sessionOf: SessionOf = () => undefined): Batch {
  const isWaiting = goesOnByItself(batch, sessionOf)
  const workstreams = batch.workstreams.map((workstream): Workstream => {
    const { phase, session, sideSessions, startedAt, restedMs = 0 } = workstream
    if (!isDue(workstream) || missingFor(workstream, batch).length > 0) return workstream
    if (isWaiting && waitsForReset(workstream, sessionOf))
      return phase === 'working' ? { ...workstream, told: true } : workstream
    if (isWaiting && phase === 'queued') return workstream
    // The time of a kill is not known, so the last that one of its sessions did anything stands in.
    const lastSeen = [session, ...sideSessions].map((id) => sessionOf(id)?.updatedAt ?? 0)
    const ended = { ...workstream, told: undefined, endedAt: startedAt && Math.max(startedAt + restedMs, ...lastSeen) }
    return isSingle(batch) && phase === 'working'
      ? { ...ended, phase: 'open' }
      : { ...ended, halt: { kind: 'interrupted' } }
  })
  return { ...batch, workstreams }
}
