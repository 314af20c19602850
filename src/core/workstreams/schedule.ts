import type { SessionView } from '../session/session.ts'
import { type Batch, isDue, isSingle, type Workstream } from './batch.ts'

type LastKnown = Pick<SessionView, 'updatedAt'> & Partial<Pick<SessionView, 'status'>>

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

/** A stored batch, now that none of its processes runs. It goes on when the user says so. */
export function afterRestart(batch: Batch, sessionOf: (id: string) => LastKnown | undefined = () => undefined): Batch {
  const waitsForReset = ({ phase, session }: Workstream) =>
    phase === 'working' && !isSingle(batch) && sessionOf(session)?.status === 'paused'
  // A wait for a limit outlasts a restart, and so do the workstreams that are in line behind it.
  const isWaiting = batch.workstreams.some(waitsForReset)
  const workstreams = batch.workstreams.map((workstream): Workstream => {
    const { phase, session, sideSessions, startedAt, restedMs = 0 } = workstream
    if (!isDue(workstream) || missingFor(workstream, batch).length > 0) return workstream
    if (waitsForReset(workstream)) return { ...workstream, told: true }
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
