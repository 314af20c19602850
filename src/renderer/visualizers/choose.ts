import { messageOf } from '#core/result.ts'
import type { Events } from './events.ts'
import type { Registration } from './registry.ts'

export interface Choice {
  chosen: Registration | undefined
  /** The others that list one of the step's kinds, each with why it does not draw it. */
  passedOver: { registration: Registration; reason: string }[]
}

function isConcerned({ visualizer: { actionKinds, observationKinds } }: Registration, { action, observation }: Events) {
  if (!actionKinds && !observationKinds) return true
  return (
    (action && actionKinds?.includes(action.action.kind)) ||
    (observation && observationKinds?.includes(observation.observation.kind))
  )
}

function objectionOf({ visualizer }: Registration, events: Events): string | undefined {
  const unlisted = (kind: string | undefined, kinds: readonly string[] | undefined) =>
    kind !== undefined && kinds?.length && !kinds.includes(kind) ? kind : undefined
  const kind =
    unlisted(events.action?.action.kind, visualizer.actionKinds) ??
    unlisted(events.observation?.observation.kind, visualizer.observationKinds)
  if (kind) return `It does not take ${kind}.`
  try {
    return !visualizer.matches || visualizer.matches(events) ? undefined : 'Its matches() said no.'
  } catch (error) {
    return `Its matches() threw: ${messageOf(error)}`
  }
}

/** The first candidate that takes the step. `thrown` holds, by key, the errors of bodies that were tried. */
export function choose(
  candidates: readonly Registration[],
  events: Events,
  thrown: ReadonlyMap<string, string>,
): Choice {
  const choice: Choice = { chosen: undefined, passedOver: [] }
  for (const registration of candidates.filter((candidate) => isConcerned(candidate, events))) {
    if (choice.chosen && registration.origin === 'core') break
    const error = thrown.get(registration.key)
    let reason: string | undefined
    if (choice.chosen) reason = `It comes after ${choice.chosen.visualizer.id}.`
    else if (error !== undefined) reason = `Its Body threw: ${error}`
    else reason = objectionOf(registration, events)
    if (reason) choice.passedOver.push({ registration, reason })
    else choice.chosen = registration
  }
  return choice
}
